"""Written down, and live only after the reboot."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..devices import flags as devices
from ..persistence.compare import Comparison


def check(case: Case) -> Iterator[Flag]:
    yield from devices.latent(case)
    yield from Comparison(case).flags(lost=False)
