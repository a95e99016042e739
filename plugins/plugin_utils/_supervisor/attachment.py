"""A command whose input and output flow while it runs, over the connection that asked for it."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from .._lab.provider import Node, Process
from .wire import Message, receive_async


async def attach(node: Node, command: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Message:
    process = await node.start(command)
    feeder = asyncio.create_task(_feed(reader, process))
    try:
        async for _, data in process.output():
            writer.writelines(Message({"progress": "output"}, [data]).encode())
            await writer.drain()
        return Message({"status": await process.wait()})
    finally:
        feeder.cancel()
        process.kill()


async def _feed(reader: asyncio.StreamReader, process: Process) -> None:
    """A message without bytes ends the input. A client that goes away ends the command."""
    with suppress(EOFError, ConnectionError):
        while True:
            blobs = (await receive_async(reader)).blobs
            await (process.write(blobs[0]) if blobs else process.close_stdin())
    process.kill()
