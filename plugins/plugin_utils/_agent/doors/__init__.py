"""The ways into the gateway. Each needs this handover's credential, and closes with it."""

from __future__ import annotations

import json
import os
import secrets
import shlex
import shutil
import sys
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..._model.files import write_atomically
from ..gateway import Gateway
from . import client
from .client import SERVER_NAME

DoorName = Literal["exec", "mcp_stdio", "mcp_http", "ssh"]
ALL_DOORS: tuple[DoorName, ...] = ("exec", "mcp_stdio", "mcp_http", "ssh")


@dataclass
class Doors:
    folder: Path
    """Private. It holds the credentials, and the files that lead to the doors."""
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    variables: dict[str, str] = field(default_factory=dict, repr=False)
    """What tells a program where the open doors are."""

    @property
    def programs(self) -> Path:
        """Holds an `aftermath` that knows its gateway, and works however the collection was installed."""
        return self.folder / "bin"

    @property
    def client_command(self) -> list[str]:
        return [sys.executable, "-I", "-S", client.__file__, str(self.folder)]

    @property
    def mcp_command(self) -> list[str]:
        """Starts the MCP server on standard input and output. It needs no environment."""
        return [*self.client_command, "mcp"]


@asynccontextmanager
async def opened(
    names: Collection[DoorName], gateway: Gateway, doors: Doors, groups: Mapping[str, Sequence[str]]
) -> AsyncIterator[None]:
    """The libraries of a door are imported only when it is opened."""
    async with AsyncExitStack() as stack:
        doors.folder.mkdir(mode=0o700)
        stack.callback(shutil.rmtree, doors.folder, ignore_errors=True)
        if "exec" in names or "mcp_stdio" in names:
            from .local import serving_locally

            write_atomically(doors.folder / client.TOKEN_FILE, doors.token)
            await stack.enter_async_context(serving_locally(gateway, doors.folder, doors.token))
        if "exec" in names:
            write_atomically(doors.programs / "aftermath", f'#!/bin/sh\nexec {shlex.join(doors.client_command)} "$@"\n')
            os.chmod(doors.programs / "aftermath", 0o700)
            doors.variables[client.VARIABLE] = str(doors.folder)
        if "mcp_stdio" in names:
            server = {"command": doors.mcp_command[0], "args": doors.mcp_command[1:]}
            write_atomically(doors.folder / "mcp.json", json.dumps({"mcpServers": {SERVER_NAME: server}}))
            doors.variables["AFTERMATH_MCP_CONFIG"] = str(doors.folder / "mcp.json")
        if "mcp_http" in names:
            from .mcp_server import serving_http

            url = await stack.enter_async_context(serving_http(gateway, doors.token))
            doors.variables |= {"AFTERMATH_MCP_URL": url, "AFTERMATH_MCP_TOKEN": doors.token}
        if "ssh" in names:
            from .ssh import serving_ssh

            files = await stack.enter_async_context(serving_ssh(gateway, doors.folder, groups))
            doors.variables |= {"AFTERMATH_SSH_CONFIG": str(files.config), "AFTERMATH_INVENTORY": str(files.inventory)}
        yield
