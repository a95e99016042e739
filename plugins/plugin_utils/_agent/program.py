"""A program on the controller that ends, with all that it started, when its block does."""

from __future__ import annotations

import asyncio
import os
import secrets
import signal
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import cast

import psutil

from .._lab.location import LAB_MARK
from .output import CappedOutput

_MARK = "_AFTERMATH_PROGRAM"
_LONGEST_LINE = 32 * 2**20
_GRACE_SECONDS = 2


class Program(asyncio.SubprocessProtocol):
    """Unlike asyncio's own process, it has ended when it exits, even if a child still holds its pipes."""

    def __init__(self) -> None:
        self.stderr = CappedOutput()
        self._stdout = asyncio.StreamReader(_LONGEST_LINE)
        self._exited, self._drained = asyncio.Event(), asyncio.Event()

    async def lines(self) -> AsyncIterator[str]:
        """Yield standard output until the program ends. Lines of more than 32 MiB are dropped."""
        while not self._stdout.at_eof():
            with suppress(ValueError):
                if line := await self._stdout.readline():
                    yield line.decode(errors="replace")

    async def wait(self) -> int:
        """Return the exit status, or minus the signal that ended it. Read `lines` first."""
        await self._exited.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._drained.wait(), _GRACE_SECONDS)
        return self.transport.get_returncode() or 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)
        if pipe := self.transport.get_pipe_transport(1):
            self._stdout.set_transport(pipe)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr.add(data)
        elif not self._drained.is_set():
            self._stdout.feed_data(data)

    def process_exited(self) -> None:
        self._exited.set()
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self.connection_lost, None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()
        self._stdout.feed_eof()

    async def end(self, mark: str) -> None:
        """Let it say its last words, such as its usage, and then kill its group and whatever has left that."""
        group = self.transport.get_pid()
        try:
            if not self._exited.is_set():
                _signal_group(group, signal.SIGTERM)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._exited.wait(), _GRACE_SECONDS)
        finally:
            _signal_group(group, signal.SIGKILL)
            for process in psutil.process_iter(["environ"]):
                if (process.info["environ"] or {}).get(_MARK) == mark:
                    with suppress(psutil.Error):
                        process.kill()
        await self._exited.wait()
        self.transport.close()


@asynccontextmanager
async def started(
    command: Sequence[str], environment: Mapping[str, str], directory: Path, stdin: str = ""
) -> AsyncIterator[Program]:
    """Raises `OSError` if the program cannot be started. It gets nothing of our own environment."""
    mark = secrets.token_hex(8)
    # With the lab's mark, it also ends when the supervisor is killed.
    marks = {_MARK: mark, **({LAB_MARK: os.environ[LAB_MARK]} if LAB_MARK in os.environ else {})}
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        _, program = await asyncio.get_running_loop().subprocess_exec(
            Program, *command, stdin=given, env={**environment, **marks}, cwd=directory, start_new_session=True
        )
    try:
        yield program
    finally:
        await program.end(mark)


def _signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)
