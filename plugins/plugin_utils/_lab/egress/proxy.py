"""The HTTP proxy that is a lab's only way out. Each node has a socket of its own, which is how we know who asks."""

from __future__ import annotations

import asyncio
import socket
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Self

import h11
import psutil

from ..._model.errors import HarnessError
from .mirrors import Mirror, Mirrors
from .outages import Outages
from .peer import SILENCE, Peer
from .rules import Allowed, Rules
from .session import Request, Session
from .settings import EgressSettings
from .upstream import Upstream
from .urls import Address, Url
from .watch import Watch

__all__ = ["Proxy", "Request"]

MOST_CONNECTIONS = 64
"""For each node, so that none can use up the file descriptors of the process that also holds the lab."""


class Proxy:
    """Use as `async with Proxy(...) as proxy`, or call `close`.

    `urls` below are the mirrors of the node's image, as `Mirror.url` gives them. An https one is seen as http.
    """

    def __init__(
        self,
        settings: EgressSettings,
        mirrors: Mirrors,
        on_request: Callable[[Request], None] = lambda _: None,
        outages: Outages | None = None,
    ) -> None:
        self._outages = outages
        self._routes = settings.routes()
        self._rules = Rules(settings.mode, [Allowed.parse(entry) for entry in settings.allow], _own_addresses())
        self._real = {mirror.url: mirror.real for mirror in mirrors.all}
        self._on_request = on_request
        self._servers: list[asyncio.Server] = []
        self._paths: list[Path] = []
        self._sessions: set[asyncio.Task[None]] = set()
        self._connections: Counter[str] = Counter()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def listen_unix(self, node: str, urls: Iterable[str], path: Path) -> None:
        """Serve `node` at `path`, which belongs in a private folder."""
        try:
            self._servers.append(await asyncio.start_unix_server(self.acceptor(node, urls), path))
        except OSError as error:
            raise HarnessError(f"The proxy cannot listen at {path}: {error.strerror or error}.") from error
        self._paths.append(path)

    async def listen_tcp(self, node: str, urls: Iterable[str]) -> int:
        """Serve `node` on a free port of 127.0.0.1, and return the port."""
        try:
            self._servers.append(await asyncio.start_server(self.acceptor(node, urls), "127.0.0.1", 0))
        except OSError as error:
            raise HarnessError(f"The proxy cannot listen on loopback: {error.strerror or error}.") from error
        return int(self._servers[-1].sockets[0].getsockname()[1])

    def acceptor(self, node: str, urls: Iterable[str]) -> Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]:
        """A function that takes over each new connection of `node`."""
        mirrors = [
            (Url.parse(it.url), self._routes.with_login(self._real.get(it.url) or it.real))
            for it in map(Mirror.model_validate, urls)
        ]

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            if self._connections[node] >= MOST_CONNECTIONS:
                writer.transport.abort()
                return
            client, upstream = Peer(h11.SERVER, reader, writer), Upstream(self._routes, self._rules)
            watch = Watch(node, self._outages, mirrors, self._routes, self._rules)
            session = Session(node, client, mirrors, self._rules, upstream, self._on_request, watch)
            task = asyncio.create_task(_serve(session))
            self._sessions.add(task)
            self._connections[node] += 1

            def forget(_: object) -> None:
                client.abort()
                self._sessions.discard(task)
                self._connections[node] -= 1

            task.add_done_callback(forget)

        return accept

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        for path in self._paths:
            path.unlink(missing_ok=True)
        for session in self._sessions:
            session.cancel()
        await asyncio.gather(*self._sessions, return_exceptions=True)


async def _serve(session: Session) -> None:
    await session.run()
    session.client.writer.close()
    with suppress(OSError):
        await asyncio.wait_for(session.client.writer.wait_closed(), SILENCE)


def _own_addresses() -> frozenset[Address]:
    return frozenset(
        ip_address(entry.address.partition("%")[0])
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family in (socket.AF_INET, socket.AF_INET6)
    )
