"""A QEMU machine as a node: its commands, and its way through reboots."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from ..._model.errors import HarnessError, NodeUnreachableError
from ..completed import Completed
from ..provider import DisconnectedError, Node, Process, collect
from ..watcher import Listener
from . import watcher
from .health import MOST_BOOTS, Health, Patience
from .machine import Machine

T = TypeVar("T")

_HEAD_START = 2
# systemd's signal for an orderly reboot works without D-Bus and ignores inhibitors.
_REBOOT = "kill -s RTMIN+5 1"


class OverdueError(NodeUnreachableError):
    pass


class QemuNode(Node):
    watches_boots = True

    def __init__(self, name: str, patience: Patience) -> None:
        self.name = name
        self.machine = Machine(name)
        self.health = Health(self.machine, patience)
        self._channel = self.machine.channel
        self._started_boot: str | None = None
        self._starting = asyncio.Lock()
        self._awaited = asyncio.Event()
        self._resuming: asyncio.Task[Completed] | None = None

    async def start(self, command: str, label: str = "") -> Process:
        await self._ready()
        return self._channel.start(command, label=label)

    async def watch(self, listener: Listener) -> None:
        self.machine.watcher.listener = listener
        if (await self.run(watcher.START, label="")).status:
            listener.fail("it did not start")
        await listener.until_ready()

    async def boot_id(self) -> str:
        return await self._ready()

    def console_log(self) -> str:
        return self.machine.console.text()

    async def reboot(self) -> None:
        await self._resumed()
        before = await self._ready()
        with suppress(DisconnectedError):
            await self.run(_REBOOT)
        while not await self.health.until(lambda: self._channel.boot_id not in (None, before), self._patience.silence):
            if self._channel.boot_id == before:
                raise NodeUnreachableError(f"{self.name} did not go down when it was told to reboot.")
        await self._ready()

    async def wait_until_started(self) -> str:
        await self._resumed()
        async with self._starting:
            for _ in range(MOST_BOOTS):
                with suppress(DisconnectedError):
                    return await self._finish_starting()
        raise NodeUnreachableError(f"{self.name} does not answer: it keeps rebooting.")

    async def connected(self) -> str:
        """Wait for the channel, and return the boot id."""
        await self.health.until(lambda: self._channel.boot_id is not None)
        return self._channel.boot_id or ""

    def resume(self, command: str) -> None:
        """Take a fresh clone as started, while `command` brings back in the background what its template paused."""
        self._started_boot = self._channel.boot_id
        self._resuming = asyncio.create_task(self._resume(command))

    async def close(self) -> None:
        self.health.close()
        await self.machine.close()
        if self._resuming:
            self._resuming.cancel()
            await asyncio.gather(self._resuming, return_exceptions=True)

    async def patiently(self, work: Awaitable[T]) -> T:
        """Wait for `work`, raising `OverdueError` if the node takes longer over it than a boot may."""
        task = asyncio.ensure_future(work)
        try:
            if not await self.health.within(task, self._patience.boot):
                raise OverdueError(f"{self.name} did not finish starting within {self._patience.boot:g} s.")
            return task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    @property
    def _patience(self) -> Patience:
        return self.health.patience

    async def _ready(self) -> str:
        while (boot_id := await self.connected()) != self._started_boot:
            await self.wait_until_started()
        return boot_id

    async def _resume(self, command: str) -> Completed:
        # Starting services takes all of an emulated processor, so unless they are awaited, first commands go first.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._awaited.wait(), _HEAD_START)
        return await collect(self._channel.start(command))

    async def _resumed(self) -> None:
        self._awaited.set()
        if self._resuming:
            with suppress(DisconnectedError):
                done = await self.patiently(asyncio.shield(self._resuming))
                if done.status:
                    why = done.stderr.decode(errors="replace").strip()
                    raise HarnessError(f"The services of the new node {self.name} did not start: {why}")
            self._resuming = None

    async def _finish_starting(self) -> str:
        boot_id = await self.connected()
        wait = "" if boot_id == self._started_boot else " --wait"
        try:
            answer = await self.patiently(collect(self._channel.start(f"systemctl is-system-running{wait}")))
            state = answer.stdout.decode(errors="replace").strip()[:40] or "unknown"
        except OverdueError:
            # One unit that never finishes starting leaves a node that can still be examined.
            state = "starting"
        if state == "maintenance":
            raise NodeUnreachableError(f"{self.name} is in emergency or rescue mode.")
        if state == "stopping" or self._channel.boot_id != boot_id:
            await self.health.until(lambda: self._channel.boot_id != boot_id, self._patience.boot)
            raise DisconnectedError(f"{self.name} is going down.")
        self._started_boot = boot_id
        return state
