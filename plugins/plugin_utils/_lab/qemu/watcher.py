"""The serial port of a guest's watcher."""

from __future__ import annotations

import asyncio
from typing import cast

from ..watcher import Listener

# After a boot the unit of the initramfs does this.
START = "exec perl /run/aftermath-watcher.pl --port /dev/vport1p2"


class WatcherPort(asyncio.Protocol):
    def __init__(self) -> None:
        self.listener: Listener | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self.listener:
            self.listener.hear(data, self._transport)
        elif b"\nH " in data:
            self._transport.write(b"end\n")

    def lose(self) -> None:
        """The guest has no power, so nobody need wait for its watcher."""
        if self.listener:
            self.listener.lose(self._transport)
