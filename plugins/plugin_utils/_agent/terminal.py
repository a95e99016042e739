"""The person who started the trial, if there is one."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable
from typing import Any

from .._report.terminal import printable

# The client keeps the time. This only covers one that never says so.
_SLACK_SECONDS = 5


class Terminal:
    def __init__(self, notify: Callable[[dict[str, Any]], None] | None = None) -> None:
        """`notify` sends a message to the client of the handover. Without it nobody is there."""
        self._notify = notify
        self._numbers = itertools.count(1)
        self._turn = asyncio.Lock()
        self._awaited: dict[int, asyncio.Future[str | None]] = {}

    def show(self, text: str) -> None:
        if self._notify:
            self._notify({"progress": _safe(text)})

    async def ask(self, prompt: str, seconds: float) -> str | None:
        """Return the line that the person typed: None if nobody is there, or nothing came in time."""
        if not self._notify:
            return None
        async with self._turn:
            number = next(self._numbers)
            self._awaited[number] = asyncio.get_running_loop().create_future()
            self._notify({"progress": _safe(prompt), "question": number, "seconds": seconds})
            try:
                return await asyncio.wait_for(self._awaited[number], seconds + _SLACK_SECONDS)
            except TimeoutError:
                return None
            finally:
                del self._awaited[number]

    def answer(self, number: int, text: str | None) -> None:
        if (awaited := self._awaited.get(number)) and not awaited.done():
            awaited.set_result(text)


def _safe(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
