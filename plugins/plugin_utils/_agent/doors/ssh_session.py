"""One SSH channel: a command, a shell or a file transfer."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress

import asyncssh

from ..._lab.provider import Stream
from ..._model.errors import AftermathError
from ..gateway import Gateway
from ..rights import Screen
from .sftp import Transfers


class Session(asyncssh.SSHServerSession[bytes]):
    def __init__(self, gateway: Gateway, node: str, tasks: set[asyncio.Task[None]]) -> None:
        self._gateway, self._node, self._tasks = gateway, node, tasks
        self._screen: Screen | None = None
        self._received: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._writable = asyncio.Event()
        self._writable.set()
        self._task: asyncio.Task[None] | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def connection_lost(self, exc: Exception | None) -> None:
        if self._task:
            self._task.cancel()

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        self._screen = Screen(term_type, term_size[0] or 80, term_size[1] or 24)
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def subsystem_requested(self, subsystem: str) -> bool:
        return subsystem == "sftp"

    def session_started(self) -> None:
        self._task = asyncio.create_task(self._serve())
        self._tasks.add(self._task)
        self._task.add_done_callback(self._tasks.discard)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._received.put_nowait(data)
        self._channel.pause_reading()

    def eof_received(self) -> bool:
        self._received.put_nowait(None)
        return True

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    async def _serve(self) -> None:
        status = None
        try:
            status, note = await self._run()
        except AftermathError as error:
            note = str(error)
        if note:
            await self._output("stderr", f"aftermath: {note}\n".encode(errors="replace"))
        # A channel that closes without a status is how ssh learns that the connection, not the command, failed.
        if status is None:
            self._channel.close()
        else:
            self._channel.exit(status)

    async def _run(self) -> tuple[int | None, str]:
        if self._channel.get_subsystem():
            return await Transfers(self._gateway, self._node, self._output).relay(self._input()), ""
        command = self._channel.get_command() or ("" if self._screen else "bash")
        entry = await self._gateway.execute(
            self._node, command, door="ssh", stdin=self._input(), sink=self._output, screen=self._screen
        )
        # With 255 Ansible would drop the host as unreachable, and so could not take another way.
        return 126 if entry.status == "blocked" else entry.exit_code, entry.note

    async def _input(self) -> AsyncIterator[bytes]:
        while (data := await self._received.get()) is not None:
            yield data
            self._channel.resume_reading()

    async def _output(self, stream: Stream, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._channel.write(data, asyncssh.EXTENDED_DATA_STDERR if stream == "stderr" else None)
            await self._writable.wait()
