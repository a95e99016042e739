"""A machine behind SSH as a node: its commands, and its way through reboots."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..._model.errors import NodeUnreachableError
from .. import startup
from ..provider import DisconnectedError, Node, Process
from .connection import Connection
from .process import SshProcess
from .target import SshTarget

_PAUSE = 2
_QUESTION_SECONDS = 120


class SshNode(Node):
    def __init__(
        self,
        name: str,
        target: SshTarget,
        folder: Path,
        *,
        patience: float = 600,
        forwards: Sequence[str] = (),
        console: Callable[[], str] = str,
    ) -> None:
        """`patience` is how many seconds the node may take to come back. `forwards` are values of ssh's `-R`."""
        self.name = name
        self._connection = Connection(target, folder, forwards)
        self._patience, self._console = patience, console
        self._boot_id: str | None = None
        self._started_boot: str | None = None
        self._given_up = False
        self._connecting = asyncio.Lock()
        self._sessions: set[asyncio.Task[None]] = set()

    async def connect(self) -> str:
        """Try once to log in and become root, and return the boot id."""
        self._boot_id = None
        await self._connection.open()
        user, _, boot_id = (await self._ask(f"id -u; {self.platform.boot_id}")).partition("\n")
        if user != "0":
            raise NodeUnreachableError(f"The login on {self.name} is not root's; use become.")
        self._boot_id, self._given_up = boot_id, False
        return boot_id

    async def start(self, command: str) -> Process:
        await self.boot_id()
        try:
            return await self._start(command)
        except NodeUnreachableError:  # it had not begun, and the connection may only just have died
            self._boot_id = None
            await self.boot_id()
            return await self._start(command)

    async def boot_id(self) -> str:
        while (boot_id := await self._connected()) != self._started_boot:
            await self.wait_until_started()
        return boot_id

    def console_log(self) -> str:
        return self._console()

    async def reboot(self) -> None:
        before = await self.boot_id()
        with suppress(DisconnectedError):
            await self._ask(startup.detached(self.platform.reboot))
        deadline = self._now() + self._patience
        while await self._connected() == before:
            if self._now() > deadline:
                raise NodeUnreachableError(f"{self.name} did not go down when it was told to reboot.")
            await asyncio.sleep(_PAUSE)
            self._boot_id = None  # a connection can outlive its host, and then hangs
        await self.boot_id()

    async def wait_until_started(self) -> str:
        deadline = self._now() + self._patience
        while True:
            boot_id = await self._connected()
            try:
                state = await self._ask(self.platform.state) or "unknown"
            except NodeUnreachableError:
                state, self._boot_id = "stopping", None
            overdue = self._now() > deadline
            if state == "maintenance" or (state == "stopping" and overdue):
                raise NodeUnreachableError(f"{self.name} is in rescue mode, or keeps going down.")
            # One unit that never finishes starting leaves a node that can still be examined.
            if state != "stopping" and (state in startup.STARTED or overdue or boot_id == self._started_boot):
                self._started_boot = boot_id
                return state
            await asyncio.sleep(_PAUSE)

    async def close(self) -> None:
        for session in self._sessions:
            session.cancel()
        await asyncio.gather(*self._sessions, return_exceptions=True)
        self._connection.close()

    def _now(self) -> float:
        """The clock by which patience runs out."""
        return time.monotonic()

    def _refuse_if_hopeless(self) -> None:
        """For one who can see the machine itself: raise if no further try at logging in can succeed."""

    async def _connected(self) -> str:
        async with self._connecting:
            deadline = self._now() + (0 if self._given_up else self._patience)
            while not (self._boot_id and self._connection.is_open):
                try:
                    await self.connect()
                except NodeUnreachableError as error:
                    self._refuse_if_hopeless()
                    if self._now() > deadline:
                        self._given_up = True
                        raise NodeUnreachableError(f"{self.name} does not answer: {error}") from error
                    await asyncio.sleep(_PAUSE)
            return self._boot_id

    async def _start(self, command: str) -> SshProcess:
        process = await SshProcess.start(self.name, self._connection, command, self._ask)
        self._sessions.add(process.life)
        process.life.add_done_callback(self._sessions.discard)
        return process

    async def _ask(self, script: str) -> str:
        """For our own short questions. One that hangs is dropped: killing it would take another."""
        process = await self._start(script)
        try:
            async with asyncio.timeout(_QUESTION_SECONDS):
                await process.close_stdin()
                answer = [data async for stream, data in process.output() if stream == "stdout"]
        except TimeoutError:
            process.life.cancel()
            raise NodeUnreachableError(f"{self.name} has hung for {_QUESTION_SECONDS} s.") from None
        return b"".join(answer).decode(errors="replace").strip()
