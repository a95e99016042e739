"""The SSH door: a port on loopback for each node, which takes only this handover's key."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import asyncssh

from ..gateway import Gateway
from .ssh_files import SshFiles, write_files
from .ssh_session import Session


@asynccontextmanager
async def serving_ssh(gateway: Gateway, folder: Path, groups: Mapping[str, Sequence[str]]) -> AsyncIterator[SshFiles]:
    host_key, client_key = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    door = _Door(gateway, client_key)
    servers = {}
    try:
        for node in gateway.nodes:
            servers[node] = await asyncssh.listen(
                "127.0.0.1",
                0,
                server_factory=partial(_Server, door, node),
                server_host_keys=[host_key],
                config=None,
                encoding=None,
                line_editor=False,
                agent_forwarding=False,
                gss_host=None,
                compression_algs=None,
                login_timeout=30,
            )
        ports = {node: server.get_port() for node, server in servers.items()}
        keys = client_key.export_private_key(), host_key.export_public_key().decode()
        yield write_files(folder, ports, groups, door.user, *keys, gateway.platforms)
    finally:
        for server in servers.values():
            server.close()
        for connection in list(door.connections):
            connection.abort()
        for task in door.tasks:
            task.cancel()
        await asyncio.gather(*door.tasks, return_exceptions=True)


class _Door:
    def __init__(self, gateway: Gateway, client_key: asyncssh.SSHKey) -> None:
        self.gateway, self.client_key = gateway, client_key
        self.user = gateway.login.name if gateway.login else "root"
        self.connections: set[asyncssh.SSHServerConnection] = set()
        self.tasks: set[asyncio.Task[None]] = set()


class _Server(asyncssh.SSHServer):
    """Forwarding of ports, sockets, agents and X11 stays refused, as the library has it."""

    def __init__(self, door: _Door, node: str) -> None:
        self._door, self._node = door, node

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._door.connections.add(conn)

    def connection_lost(self, exc: Exception | None) -> None:
        self._door.connections.discard(self._connection)

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        return username == self._door.user and key.public_data == self._door.client_key.public_data

    def session_requested(self) -> Session:
        return Session(self._door.gateway, self._node, self._door.tasks)
