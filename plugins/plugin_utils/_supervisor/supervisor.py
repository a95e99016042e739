"""The process that owns one lab: it creates it, answers clients, and destroys it. It decides no order of stages."""

from __future__ import annotations

import asyncio
import os
import signal
import socket
from collections.abc import Awaitable
from contextlib import closing, suppress
from functools import partial
from typing import NoReturn

from .._lab.cleanup import destroy_lab
from .._lab.records import LabFolder, LabRecord
from .._model.errors import HarnessError
from .attachment import attach
from .lab import Lab
from .lifetime import Lifetime
from .operations import Operations
from .owner import Owner
from .wire import SOCKET_NAME, Message, receive_async

_GRACE_SECONDS = 5
"""For each orderly step of the end. What is then left is killed."""


def supervise(lab_id: str, launcher: int) -> NoReturn:
    asyncio.run(Supervisor(lab_id).live(socket.socket(fileno=launcher)))


class Supervisor:
    def __init__(self, lab_id: str) -> None:
        self._folder = LabFolder(lab_id)
        self._lab: Lab | None = None
        self._work: set[asyncio.Future[Message]] = set()

    async def live(self, launcher: socket.socket) -> NoReturn:
        reader, writer = await asyncio.open_unix_connection(sock=launcher)
        failure: Exception | None = None
        try:
            await self._serve(reader, writer)
        except Exception as error:
            failure = error
        try:
            await self._destroy()
        except HarnessError as error:
            failure = failure and HarnessError(f"{failure} {error}")
        finally:
            if failure:  # said last, so that a failed launch returns with nothing left
                await _send(writer, Message.of_error(failure))
            os._exit(0)  # asyncio's own shutdown would close connections early, and wait for threads

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        request = (await receive_async(reader)).fields
        lifetime = Lifetime(Owner(*request["owner"]) if request["owner"] else None, request["lease"])
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, lifetime.end)
        ended = asyncio.create_task(lifetime.wait())

        lab = self._lab = Lab(self._folder, request)
        self._folder.create(
            LabRecord(
                id=self._folder.id,
                provider=lab.spec.provider,
                label=request["label"],
                nodes=list(lab.spec.nodes),
                owner=lifetime.owner.pid if lifetime.owner else None,
                expires=lifetime.expires,
            )
        )

        async def create() -> Message:
            await lab.create(lambda text: writer.writelines(Message({"progress": text}).encode()))
            answer = partial(self._answer, Operations(lab, lifetime))
            await asyncio.start_unix_server(answer, self._folder.socket_path(SOCKET_NAME), limit=2**22)
            return Message({})

        created = asyncio.create_task(self._while_connected(reader, create()))
        await asyncio.wait([created, ended], return_when=asyncio.FIRST_COMPLETED)
        if created.done() and (reply := created.result()) and await _send(writer, reply):
            writer.close()
            await ended

    async def _answer(self, operations: Operations, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer):
            try:
                request = await receive_async(reader)
                reply = await self._reply(operations, request, reader, writer)
            except Exception as error:
                reply = Message.of_error(error)
            if reply:
                await _send(writer, reply)
            else:  # the client has gone, or the lab is ending and the client learns so from our exit
                await reader.read(1)

    async def _reply(
        self, operations: Operations, request: Message, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> Message | None:
        if self._lab and request.fields["operation"] == "attach":  # the only one whose client goes on talking
            arguments = request.fields["arguments"]
            return await attach(self._lab.node(arguments["node"]), arguments["command"], reader, writer)
        work = operations.perform(request, lambda fields: writer.writelines(Message(fields).encode()))
        return await self._while_connected(reader, work)

    async def _while_connected(self, reader: asyncio.StreamReader, operation: Awaitable[Message]) -> Message | None:
        """Do a client's work, or give it up once the client has gone or the lab ends."""
        work = asyncio.ensure_future(operation)
        self._work.add(work)
        work.add_done_callback(self._work.discard)
        hung_up = asyncio.create_task(reader.read(1))
        await asyncio.wait([work, hung_up], return_when=asyncio.FIRST_COMPLETED)
        work.cancel()
        hung_up.cancel()
        await asyncio.wait([work, hung_up])
        return None if work.cancelled() else work.result()

    async def _destroy(self) -> None:
        for work in self._work:
            work.cancel()
        if self._work:
            await asyncio.wait(self._work, timeout=_GRACE_SECONDS)
        if self._lab:
            await asyncio.wait([asyncio.create_task(self._lab.close())], timeout=_GRACE_SECONDS)
        destroy_lab(self._folder.id)


async def _send(writer: asyncio.StreamWriter, message: Message) -> bool:
    """Return whether the client was still there."""
    with suppress(ConnectionError):
        for part in message.encode():
            view = memoryview(part)
            for start in range(0, len(view), 2**20):  # asyncio copies all that it cannot send at once
                writer.write(view[start : start + 2**20])
                await writer.drain()
        return True
    return False
