"""Live now, and gone after the reboot."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..devices import flags as devices
from ..persistence.compare import Comparison


def check(case: Case) -> Iterator[Flag]:
    yield from devices.lost(case)
    yield from Comparison(case).flags(lost=True)
