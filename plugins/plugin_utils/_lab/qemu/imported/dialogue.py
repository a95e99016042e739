"""Talking to a system on its serial console, as an image's definition says."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from typing import cast

from ...._model.errors import NodeUnreachableError
from ...console import Console
from ...images.imagefile import PLACEHOLDER, Exchange

_SCREEN_LINES = 25
_POLL = 0.05
# A slow guest drops what comes faster than it reads.
_BURST, _BURST_PAUSE = 8, 0.01
_SEARCHED = 16 * 1024


class SerialConsole(Console):
    """One that can also be typed on."""

    def __init__(self) -> None:
        super().__init__()
        self._since_answer = Console()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._keyboard = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._since_answer.data_received(data)

    def last_screen(self) -> str:
        return "\n".join(self.text().rstrip().splitlines()[-_SCREEN_LINES:]) or "(It has written nothing.)"

    def take(self, pattern: str) -> bool:
        """Whether the pattern has come since the last that was taken."""
        text = self._since_answer.text()[-_SEARCHED:]
        if found := re.search(pattern, text):
            self._since_answer = Console()
            self._since_answer.data_received(text[found.end() :].encode())
        return found is not None

    async def type(self, line: str) -> None:
        # What is on the screen already cannot be the reply.
        self._since_answer = Console()
        keys = line.encode() + b"\r"
        for start in range(0, len(keys), _BURST):
            self._keyboard.write(keys[start : start + _BURST])
            await asyncio.sleep(_BURST_PAUSE)


async def converse(
    console: SerialConsole,
    exchanges: Sequence[Exchange],
    values: Mapping[str, str],
    *,
    timeout: float,
    clock: Callable[[], float],
    check: Callable[[], None] = lambda: None,
) -> None:
    """`values` fill the placeholders. `check` raises if the machine is beyond answering."""

    async def answer(line: str) -> None:
        await console.type(PLACEHOLDER.sub(lambda found: values[found[1]], line))

    for number, exchange in enumerate(exchanges, 1):
        seconds = exchange.timeout or timeout
        for line in exchange.send or [None]:
            deadline = clock() + seconds
            while not console.take(exchange.expect):
                check()
                if clock() > deadline:
                    raise NodeUnreachableError(
                        f"Step {number} of its console dialogue waited {seconds:g} s for `{exchange.expect}`."
                    )
                for question, reply in exchange.meanwhile.items():
                    if console.take(question):
                        await answer(reply)
                await asyncio.sleep(_POLL)
            if line is not None:
                await answer(line)
