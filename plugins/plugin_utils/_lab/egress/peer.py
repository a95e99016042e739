"""One HTTP/1.1 connection: h11 on asyncio's streams."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator

import h11

CHUNK = 256 * 1024
SILENCE = 120
"""Seconds that either side may stay silent in the middle of an exchange."""

BROKEN = (OSError, h11.ProtocolError)
"""What a connection can raise. Timeouts and TLS errors are kinds of OSError."""


class Peer:
    def __init__(
        self, role: type[h11.CLIENT] | type[h11.SERVER], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.http = h11.Connection(role)
        self.reader = reader
        self.writer = writer

    async def receive(self) -> object:
        while (event := self.http.next_event()) is h11.NEED_DATA:
            async with asyncio.timeout(SILENCE):
                self.http.receive_data(await self.reader.read(CHUNK))
        return event

    async def response(self) -> h11.Response:
        while isinstance(event := await self.receive(), h11.InformationalResponse):
            pass
        if not isinstance(event, h11.Response):
            raise ConnectionError("the connection was closed without an answer")
        return event

    async def body(self) -> AsyncIterator[h11.Data]:
        while isinstance(event := await self.receive(), h11.Data):
            yield event

    async def send(self, *events: h11.Event) -> None:
        self.writer.write(b"".join(self.http.send(event) or b"" for event in events))
        async with asyncio.timeout(SILENCE):
            await self.writer.drain()

    def recycle(self) -> bool:
        """Get ready for the next exchange, if both sides finished this one and want another."""
        if self.http.our_state is not h11.DONE or self.http.their_state is not h11.DONE:
            return False
        self.http.start_next_cycle()
        return True

    def restart(self) -> None:
        """Begin anew inside the tunnel that this connection has become, keeping what was read ahead."""
        early = self.http.trailing_data[0]
        self.http = h11.Connection(h11.CLIENT)
        if early:
            self.http.receive_data(early)

    def abort(self) -> None:
        self.writer.transport.abort()
