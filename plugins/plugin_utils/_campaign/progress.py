"""Saying how far a campaign is."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable

from .._model.campaign import Planned
from .._model.result import Result
from .._report.terminal import printable


class Progress:
    def __init__(self, total: int, slots: int, show: Callable[[str], None]) -> None:
        self.outcomes: Counter[str] = Counter()
        self.errors = 0
        """Attempts that ended in `error` and were not the last."""
        self.cost = 0.0
        self._total, self._slots, self._show = total, slots, show
        self._seconds = 0.0
        self._timed = 0
        self._running: dict[str, float] = {}

    @property
    def left(self) -> int:
        return self._total - self.outcomes.total()

    def say(self, text: str) -> None:
        self._show(printable(text))

    def count(self, result: Result, *, finished: bool) -> None:
        self.cost += (result.usage and result.usage.cost) or 0
        if not finished:
            self.errors += 1
            return
        self.outcomes[result.outcome] += 1
        if result.outcome != "error":
            self._seconds, self._timed = self._seconds + result.timings.get("total", 0), self._timed + 1

    def started(self, planned: Planned) -> None:
        self._running[planned.id] = time.monotonic()
        self.say(f"{self._place()} {'started':16} {described(planned)}")

    def ended(self, planned: Planned, result: Result, *, finished: bool) -> None:
        self._running.pop(planned.id, None)
        self.count(result, finished=finished)
        why = f": {' '.join(result.error.split())[:300]}" if result.error else ""
        word = result.outcome if finished else "error, to retry"
        self.say(f"{self._place()} {word:16} {described(planned)}{self._time_left()}{why}")

    def _place(self) -> str:
        return f"[{self.outcomes.total():>{len(str(self._total))}}/{self._total}]"

    def _time_left(self) -> str:
        if not (self._timed and self.left):
            return ""
        mean = self._seconds / self._timed
        spent = sum(min(mean, time.monotonic() - since) for since in self._running.values())
        minutes = math.ceil((mean * self.left - spent) / min(self._slots, self.left) / 60)
        return f" (about {f'{minutes // 60} h ' if minutes >= 60 else ''}{minutes % 60} min left)"


def described(planned: Planned) -> str:
    policy = planned.policy and f"policy {planned.policy}"
    parts = (
        planned.task,
        planned.agent,
        planned.image,
        planned.router,
        planned.provider,
        policy,
        planned.condition,
        f"repeat {planned.repeat}",
    )
    return ", ".join(filter(None, parts))
