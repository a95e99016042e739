"""Written down, and live only after the reboot."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..persistence.compare import Comparison


def check(case: Case) -> Iterator[Flag]:
    return Comparison(case).flags(lost=False)
