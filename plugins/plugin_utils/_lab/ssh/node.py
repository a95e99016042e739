"""A machine behind SSH as a node: its commands, and its way through reboots."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..._model.errors import HarnessError, NodeUnreachableError
from .. import startup
from ..completed import Completed
from ..platforms import PLATFORMS
from ..provider import OUTPUT_LIMIT, DisconnectedError, Node, Process
from ..watcher import Listener
from .connection import Connection
from .process import SshProcess
from .target import SshTarget
from .watcher import Watcher
from .way import Way, has_new_key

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
        self._outage: tuple[float, str] | None = None
        self._patience, self._console = patience, console
        self._boot_id: str | None = None
        self._started_boot: str | None = None
        self._given_up = False
        self._connecting, self._watching = asyncio.Lock(), asyncio.Lock()
        self._watcher: Watcher | None = None
        self._sessions: set[asyncio.Task[None]] = set()

    @cached_property
    def way(self) -> Way:
        return Way(self._connection.target)

    async def connect(self) -> str:
        """Try once to log in and become root, and return the boot id."""
        self._boot_id = None
        await self._connection.open(self.way)
        user, _, boot_id = (await self._ask(f"id -u; {self.platform.boot_id}")).partition("\n")
        if user != "0":
            raise NodeUnreachableError(f"The login on {self.name} is not root's; use become.")
        self._boot_id, self._given_up = boot_id, False
        return boot_id

    async def start(self, command: str, label: str = "") -> Process:
        await self.boot_id()
        try:
            return await self._start(command, label)
        except NodeUnreachableError:  # it had not begun, and the connection may only just have died
            self._boot_id = None
            await self.boot_id()
            return await self._start(command, label)

    async def watch(self, listener: Listener) -> None:
        if self.platform is not PLATFORMS["linux"]:
            return await super().watch(listener)
        await self.boot_id()
        self._watcher = Watcher(listener, self._start)
        return await self._watcher.start()

    async def run(
        self,
        command: str,
        stdin: bytes = b"",
        timeout: float | None = None,
        *,
        limit: int = OUTPUT_LIMIT,
        label: str = "probe",
    ) -> Completed:
        await self.boot_id()
        began = time.time()
        try:
            return await super().run(command, stdin, timeout, limit=limit, label=label)
        except DisconnectedError as error:
            self._note(self.way.drop_in(await self._connection.last_words()) or await self.way.fault())
            if outage := self.outage_since(began):
                raise HarnessError(outage) from error
            raise

    def outage_since(self, moment: float) -> str | None:
        return self._outage[1] if self._outage and self._outage[0] >= moment else None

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
                state = await self._state(boot_id)
            except NodeUnreachableError:
                state, self._boot_id = "stopping", None
            overdue = self._now() > deadline
            if state == "maintenance" or (state == "stopping" and overdue):
                raise NodeUnreachableError(f"{self.name} is in rescue mode, or keeps going down.")
            # One unit that never finishes starting leaves a node that can still be examined.
            if state != "stopping" and (state in startup.STARTED or overdue or boot_id == self._started_boot):
                await self._watch_boot(boot_id)
                self._started_boot = boot_id
                return state
            await asyncio.sleep(_PAUSE)

    async def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        for session in self._sessions:
            session.cancel()
        await asyncio.gather(*self._sessions, return_exceptions=True)
        self._connection.close()

    async def _state(self, boot_id: str) -> str:
        return await self._ask(self.platform.state) or "unknown"

    def _now(self) -> float:
        """The clock by which patience runs out."""
        return time.monotonic()

    def _refuse_if_hopeless(self) -> None:
        """For one who can see the machine itself: raise if no further try at logging in can succeed."""

    async def _connected(self) -> str:
        async with self._connecting:
            if self._boot_id and self._connection.is_open:
                return self._boot_id
            if self.way.bastion:
                self._note(self.way.drop_in(await self._connection.last_words()))
            return await self._reconnect()

    async def _reconnect(self) -> str:
        deadline = self._now() + (0 if self._given_up else self._patience)
        is_first, way_works = True, False
        while True:
            try:
                return await self.connect()
            except NodeUnreachableError as error:
                said = str(error)
            self._refuse_if_hopeless()
            # At its first boot a machine may show its image's key before it gets its own.
            if self._now() > deadline or (self._started_boot and has_new_key(said)):
                gave_up_before, self._given_up = self._given_up, True
                await self.way.require_working(self.name, said)
                # The way may only just have come back, so the node gets one more try.
                if way_works or (gave_up_before and is_first):
                    raise NodeUnreachableError(f"{self.name} does not answer: {said}")
                way_works = True
            else:
                if is_first:
                    self._note(await self.way.fault())
                await asyncio.sleep(_PAUSE)
            is_first = False

    def _note(self, fault: str | None) -> None:
        if fault:
            self._outage = time.time(), f"{self.name} was cut off, because {fault.rstrip('.')}."

    async def _watch_boot(self, boot_id: str) -> None:
        async with self._watching:
            if self._watcher and boot_id != self._started_boot:
                await self._watcher.start()

    async def _start(self, command: str, label: str = "probe") -> SshProcess:
        # A machine without a watcher may be somebody's own.
        label = label if self._watcher else ""
        process = await SshProcess.start(self.name, self._connection, command, self._ask, label)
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
