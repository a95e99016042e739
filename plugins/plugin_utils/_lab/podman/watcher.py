"""A container's watcher. It runs on the controller, since a user namespace may watch no file system."""

from __future__ import annotations

import asyncio
import os
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from ..._model.errors import present
from ..programs import dying_with_us
from ..watcher import PROGRAM, Listener

_END_SECONDS = 30


class Watcher:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._running: tuple[Process, asyncio.Task[None]] | None = None

    @property
    def wanted(self) -> bool:
        return self._listener.wanted

    async def start(self, pid: int, layer: str) -> None:
        """`pid` is the container's first process, and `layer` the upper folder of its overlay."""
        if not layer.startswith("/"):
            self._listener.fail("it needs podman's storage driver overlay")
            return
        self._listener.expect()
        command = dying_with_us("perl", str(PROGRAM), "--container", str(pid), os.path.realpath(layer))
        process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._running = process, asyncio.create_task(self._relay(process))
        await self._listener.until_ready()

    async def stop(self) -> None:
        """Before the container's storage is unmounted."""
        if self._running:
            (process, relay), self._running = self._running, None
            present(process.stdin).close()
            await asyncio.wait([relay], timeout=_END_SECONDS)
            with suppress(ProcessLookupError):
                process.kill()
            await relay

    async def _relay(self, process: Process) -> None:
        stdin = present(process.stdin)
        while data := await present(process.stdout).read(2**17):
            self._listener.hear(data, stdin)
        if status := await process.wait():
            self._listener.fail("the controller has no perl" if status == 127 else f"it ended with status {status}")
        self._listener.lose(stdin)
