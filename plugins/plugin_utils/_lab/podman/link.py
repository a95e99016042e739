"""The socket on which a container's end of the control channel calls in."""

from __future__ import annotations

import asyncio
import os
from pathlib import Path
from typing import cast

from ..channel.client import Channel
from .container import ROOT_ID


class Link:
    """The latest caller has the channel, since the daemon calls again whenever it starts."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.transport: asyncio.Transport | None = None
        self._server: asyncio.Server | None = None

    async def listen(self, folder: Path) -> None:
        handle = os.open(folder, os.O_PATH | os.O_DIRECTORY)
        try:  # the folder's own path can be too long for a socket
            path = f"/proc/self/fd/{handle}/channel"
            self._server = await asyncio.get_running_loop().create_unix_server(lambda: _Call(self), path)
        finally:
            os.close(handle)
        (folder / "channel").chmod(0o600)
        os.chown(folder / "channel", ROOT_ID, ROOT_ID)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.hang_up()

    def hang_up(self) -> None:
        transport, self.transport = self.transport, None
        if transport:
            transport.abort()
            self.channel.end_session()


class _Call(asyncio.Protocol):
    def __init__(self, link: Link) -> None:
        self._link = link

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._link.hang_up()
        self._transport = self._link.transport = cast(asyncio.Transport, transport)
        self._link.channel.connection_made(transport)
        self._link.channel.begin_session()

    def data_received(self, data: bytes) -> None:
        self._link.channel.data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._link.transport is self._transport:
            self._link.hang_up()
