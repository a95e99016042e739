"""The private socket, behind `aftermath exec` and MCP on standard input and output. `client.py` is its other end."""

from __future__ import annotations

import asyncio
import hmac
import json
import os
import select
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

from ..._lab.provider import Stream
from ..._model.errors import AftermathError
from .. import tools
from ..gateway import Gateway
from .client import EXIT, FRAME, NO_EXIT_CODE, SOCKET_FILE, STATUS, STDERR, STDOUT

MOST_OUTPUT = 16 * 2**20
"""Bytes of each stream that `aftermath exec` passes on."""
_LONGEST_LINE = 4 * 2**20
_HANG_UP_SECONDS = 0.5


@asynccontextmanager
async def serving_locally(gateway: Gateway, folder: Path, token: str) -> AsyncIterator[None]:
    visits: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(_Visit(gateway, reader, writer).serve(token))
        visits.add(task)
        task.add_done_callback(visits.discard)

    handle = os.open(folder, os.O_PATH)
    try:
        server = await asyncio.start_unix_server(accept, f"/proc/self/fd/{handle}/{SOCKET_FILE}", limit=_LONGEST_LINE)
    finally:
        os.close(handle)
    try:
        yield
    finally:
        server.close()
        for task in visits:
            task.cancel()
        await asyncio.gather(*visits, return_exceptions=True)


class _Visit:
    def __init__(self, gateway: Gateway, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._gateway, self._reader, self._writer = gateway, reader, writer
        self._sent = {"stdout": 0, "stderr": 0}

    async def serve(self, token: str) -> None:
        with closing(self._writer), suppress(ConnectionError, ValueError, LookupError, TypeError):
            request = json.loads(await self._reader.readline())
            if not hmac.compare_digest(str(request["token"]).encode(), token.encode()):
                await self._end(NO_EXIT_CODE, "The credential is not this trial's.")
            elif request["operation"] == "mcp":
                from .mcp_server import serve_stream

                await serve_stream(self._gateway, self._reader, self._writer)
            else:
                await self._unless_hung_up(asyncio.create_task(self._answer(request)))

    async def _unless_hung_up(self, work: asyncio.Task[None]) -> None:
        """The end of the client's input is no sign that it has gone, so ask the socket."""
        try:
            while not (await asyncio.wait([work], timeout=_HANG_UP_SECONDS))[0]:
                if self._writer.is_closing():
                    return
                poll = select.poll()
                poll.register(self._writer.get_extra_info("socket"), select.POLLHUP)
                if poll.poll(0):
                    return
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _answer(self, request: dict[str, Any]) -> None:
        if request["operation"] != "exec":
            outcome = await tools.call(self._gateway, request["operation"], request, "exec")
            if outcome.is_error:
                return await self._end(NO_EXIT_CODE, outcome.text)
            await self._send(STDOUT, f"{outcome.text}\n".encode(errors="replace"))
            return await self._end(0)
        timeout = tools.USUAL_TIMEOUT if request["timeout"] is None else request["timeout"]
        if not 0 < timeout <= tools.LONGEST_TIMEOUT:
            return await self._end(NO_EXIT_CODE, f"A timeout is more than 0 and at most {tools.LONGEST_TIMEOUT} s.")
        try:
            node, command = request["node"], request["command"] or ":"
            if request.get("config"):
                command = self._gateway.configuring(node, command)
            entry = await self._gateway.execute(
                node, command, timeout, door="exec", stdin=self._input(), sink=self._output
            )
        except AftermathError as error:
            return await self._end(NO_EXIT_CODE, str(error))
        if request.get("with_status"):
            await self._send(STATUS, entry.status.encode())
        cuts = [
            f"{name} was cut after {MOST_OUTPUT} of {n} bytes." for name, n in self._sent.items() if n > MOST_OUTPUT
        ]
        return await self._end(NO_EXIT_CODE if entry.exit_code is None else entry.exit_code, *cuts, entry.note)

    async def _input(self) -> AsyncIterator[bytes]:
        with suppress(ConnectionError):
            while data := await self._reader.read(2**17):
                yield data

    async def _output(self, stream: Stream, data: bytes) -> None:
        room = MOST_OUTPUT - self._sent[stream]
        self._sent[stream] += len(data)
        if room > 0:
            await self._send(STDOUT if stream == "stdout" else STDERR, data[:room])

    async def _end(self, status: int, *notes: str) -> None:
        for note in filter(None, notes):
            await self._send(STDERR, f"aftermath: {note}\n".encode(errors="replace"))
        await self._send(EXIT, b"%d" % status)

    async def _send(self, kind: bytes, payload: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(FRAME.pack(kind, len(payload)) + payload)
            with suppress(ConnectionError):
                await self._writer.drain()
