"""The controller's end of the channel."""

from __future__ import annotations

import asyncio
import itertools
import os
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import cast

from ..._model.errors import AftermathError, InputError
from ..provider import DisconnectedError, Process, Stream
from . import wire
from .wire import Kind

# Linux takes no longer argument than this.
MAX_COMMAND = 128 * 1024 - 1


class Channel(asyncio.Protocol):
    """Carries one session at a time. Its owner says when a daemon has appeared or gone, since the stream cannot."""

    def __init__(self, name: str, on_change: Callable[[], None]) -> None:
        self.boot_id: str | None = None
        """None while there is no session."""
        self.heard_at = 0.0
        """When the daemon last said anything, on the monotonic clock."""
        self._name = name
        self._on_change = on_change
        self._transport: asyncio.Transport | None = None
        self._decoder: wire.Decoder | None = None
        self._processes: dict[int, ChannelProcess] = {}
        self._numbers = itertools.count(1)

    @property
    def busy(self) -> bool:
        return bool(self._processes)

    def begin_session(self) -> None:
        self.end_session()
        greeting = wire.MAGIC + os.urandom(wire.TOKEN_SIZE)
        self._decoder = wire.Decoder(greeting)
        self._write(greeting)

    def end_session(self) -> None:
        self.boot_id = self._decoder = None
        self.fail_commands(DisconnectedError(f"{self._name} went down while the command was running."))
        self._on_change()

    def fail_commands(self, error: AftermathError) -> None:
        processes, self._processes = self._processes, {}
        for number, process in processes.items():
            self.send(Kind.KILL, number)
            process.end(error)

    def start(self, text: str, kind: Kind = Kind.SHELL, label: str = "") -> ChannelProcess:
        payload = text.encode(errors="surrogateescape")
        if b"\0" in payload:
            raise InputError("A command cannot contain a NUL character.")
        if len(payload) > MAX_COMMAND:
            raise InputError(f"A command can be {MAX_COMMAND} bytes long, not {len(payload)}. Send a script on stdin.")
        if self.boot_id is None:
            raise DisconnectedError(f"{self._name} is down.")
        number = next(self._numbers)
        self._processes[number] = process = ChannelProcess(self, number)
        if label:
            self.send(Kind.LABEL, number, label.encode())
        self.send(kind, number, payload)
        return process

    def send(self, kind: Kind, number: int = 0, payload: bytes = b"") -> None:
        if self.boot_id is not None:
            self._write(wire.encode(kind, number, payload))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._decoder:
            self._decoder.feed(data)
        try:
            while self._decoder and (frame := self._decoder.next_frame()):
                self.heard_at = time.monotonic()
                self._handle(*frame)
        except wire.GarbledError:
            self.begin_session()

    def _write(self, data: bytes) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(data)

    def _handle(self, kind: Kind, number: int, payload: bytes) -> None:
        if kind is Kind.BOOT_ID:
            self.boot_id = payload.decode(errors="replace").strip()
            self._on_change()
        elif kind is Kind.GOODBYE:
            self.end_session()
        elif process := self._processes.get(number):
            if kind is Kind.EXIT:
                del self._processes[number]
                process.end(int.from_bytes(payload))
            elif kind is Kind.CREDIT:
                process.grant(int.from_bytes(payload))
            elif kind in (Kind.STDOUT, Kind.STDERR):
                process.deliver("stdout" if kind is Kind.STDOUT else "stderr", payload)


class ChannelProcess(Process):
    def __init__(self, channel: Channel, number: int) -> None:
        self._channel = channel
        self._number = number
        self._unread: deque[tuple[Stream, bytes]] = deque()
        self._unacknowledged = 0
        self._consumed = 0
        self._credit = wire.WINDOW
        self._ending: int | AftermathError | None = None
        self._changed = asyncio.Event()

    async def write(self, data: bytes) -> None:
        sent = 0
        while sent < len(data) and self._ending is None:
            if chunk := data[sent : sent + min(self._credit, wire.MAX_PAYLOAD)]:
                self._channel.send(Kind.STDIN, self._number, chunk)
                self._credit -= len(chunk)
                sent += len(chunk)
            else:
                await self._changed.wait()

    async def close_stdin(self) -> None:
        if self._ending is None:
            self._channel.send(Kind.CLOSE_STDIN, self._number)

    async def output(self) -> AsyncIterator[tuple[Stream, bytes]]:
        while self._unread or self._ending is None:
            if not self._unread:
                await self._changed.wait()
                continue
            stream, data = self._unread.popleft()
            self._consumed += len(data)
            if self._consumed >= wire.WINDOW // 4 and self._ending is None:
                self._channel.send(Kind.CREDIT, self._number, wire.CREDIT.pack(self._consumed))
                self._unacknowledged -= self._consumed
                self._consumed = 0
            yield stream, data
        await self.wait()

    async def wait(self) -> int:
        while self._ending is None:
            await self._changed.wait()
        if isinstance(self._ending, AftermathError):
            raise self._ending
        return self._ending

    def kill(self) -> None:
        if self._ending is None:
            self._channel.send(Kind.KILL, self._number)

    def deliver(self, stream: Stream, data: bytes) -> None:
        self._unacknowledged += len(data)
        # The guest is not trusted to keep to its window, or to make progress with each frame.
        if not data or self._unacknowledged > wire.WINDOW:
            raise wire.GarbledError
        self._unread.append((stream, data))
        self._notify()

    def grant(self, count: int) -> None:
        self._credit = min(self._credit + count, wire.WINDOW)
        self._notify()

    def end(self, ending: int | AftermathError) -> None:
        self._ending = ending
        self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()
