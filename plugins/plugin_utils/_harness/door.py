"""The gateway's private socket, for a harness that runs an event loop."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from .._agent.doors import client


class Reply(NamedTuple):
    code: int
    stdout: bytes
    stderr: bytes
    status: str
    """The trace's word for how a command ended. Empty: it was no command, or was not taken."""


async def send(doors: Mapping[str, str], request: Mapping[str, object], stdin: bytes = b"") -> Reply:
    folder = Path(doors[client.VARIABLE])
    parts = {kind: bytearray() for kind in (client.STDOUT, client.STDERR, client.STATUS, client.EXIT)}
    try:
        line = json.dumps({**request, "with_status": True, "token": (folder / client.TOKEN_FILE).read_text()})
        handle = os.open(folder, os.O_PATH)  # a socket's path must be short
        try:
            reader, writer = await asyncio.open_unix_connection(f"/proc/self/fd/{handle}/{client.SOCKET_FILE}")
        finally:
            os.close(handle)
        with closing(writer):
            feeding = asyncio.create_task(_feed(writer, f"{line}\n".encode(), stdin))
            try:
                while not parts[client.EXIT]:
                    kind, size = client.FRAME.unpack(await reader.readexactly(client.FRAME.size))
                    parts[kind] += await reader.readexactly(size)
            finally:
                feeding.cancel()
                writer.transport.abort()
    except (OSError, EOFError):
        return Reply(client.NO_EXIT_CODE, b"", b"aftermath: The agent's time at the nodes has ended.\n", "")
    stdout, stderr, status, code = map(bytes, parts.values())
    return Reply(int(code), stdout, stderr, status.decode())


async def _feed(writer: asyncio.StreamWriter, *parts: bytes) -> None:
    with suppress(OSError):
        writer.writelines(parts)
        await writer.drain()
        writer.write_eof()
