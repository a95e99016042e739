"""A watcher in an SSH session. It starts once the node can be logged in to, so it sees nothing of a boot."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..._model.errors import NodeUnreachableError
from ..provider import Process
from ..watcher import PROGRAM, Listener

# The program comes on standard input, so that it is in no file and no list of processes.
_START = (
    """exec perl -e 'my $text = ""; sysread STDIN, $text, 1, length $text or exit until $text =~ s/\\0//; eval $text'"""
)


class Watcher:
    def __init__(self, listener: Listener, start: Callable[[str], Awaitable[Process]]) -> None:
        self._listener, self._start = listener, start
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        if not self._listener.wanted:
            return
        self.close()  # a connection can outlive the last boot
        self._listener.expect()
        self._process = await self._start(_START)
        await self._process.write(PROGRAM.read_bytes() + b"\0")
        self._in_background(self._relay(self._process))
        await self._listener.until_ready()

    def write(self, data: bytes) -> None:
        self._in_background(self._process.write(data))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _in_background(self, work: Awaitable[None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _relay(self, process: Process) -> None:
        with suppress(NodeUnreachableError):
            async for stream, data in process.output():
                if stream == "stdout":
                    self._listener.hear(data, self)
            if await process.wait() == 127:
                self._listener.fail("the node has no perl")
        self._listener.lose(self)
