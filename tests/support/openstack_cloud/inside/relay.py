"""The only way into the container's network: a Unix socket in /mnt for each public service."""

import asyncio
from contextlib import closing, suppress
from functools import partial


async def copy(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()


async def relay(port, reader, writer):
    with closing(writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


async def main():
    ports = (5000, 8774, 9292, 9696)
    servers = [await asyncio.start_unix_server(partial(relay, port), f"/mnt/{port}.sock") for port in ports]
    await asyncio.gather(*(server.serve_forever() for server in servers))


asyncio.run(main())
