"""Numbers as people read them."""

from __future__ import annotations

import math
from collections.abc import Iterable

from .stats import Interval

Block = str | list[list[str]]
"""A line, or a table."""


def percent(share: float) -> str:
    """Only none reads as 0%, and only all as 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def span(interval: Interval, dash: str = "\N{EN DASH}") -> str:
    """Rounded outwards, so that it never looks surer than it is."""
    low, high = _outwards(interval)
    return f"{low}{dash}{high}%"


def points(difference: float) -> str:
    return f"{round(difference * 100, 1) + 0.0:+g} points"


def point_span(interval: Interval) -> str:
    return "{:+d} to {:+d}".format(*_outwards(interval))


def _outwards(interval: Interval) -> tuple[int, int]:
    return math.floor(round(interval.low * 100, 6)), math.ceil(round(interval.high * 100, 6))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 3600 else f"{seconds / 3600:.1f} h"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return "<$0.0001" if 0 < amount < 0.0001 else f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def some(names: Iterable[str], limit: int = 5) -> str:
    listed = list(names)
    return ", ".join(listed[:limit]) + (f" and {len(listed) - limit} more" if len(listed) > limit else "")
