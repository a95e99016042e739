"""A container as a node: its commands, and its way through restarts."""

from __future__ import annotations

import asyncio
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from ..._model.errors import AftermathError, HarnessError, NodeUnreachableError
from ..channel.client import Channel
from ..channel.wire import Kind
from ..provider import DisconnectedError, Node, Process, collect
from ..watcher import Listener
from .container import Container
from .link import Link

_BOOT_SECONDS, _SILENT_SECONDS, _MOST_BOOTS = 300, 90, 4
# How the kernel ends the first process of a namespace in which reboot(2) asks for a restart.
_ASKED_TO_REBOOT = 128 + signal.SIGHUP
_STATE = "systemctl is-system-running --wait"
# A container starts faster than systemd-networkd addresses its interfaces.
_AWAIT_NETWORK = "systemctl -q is-active systemd-networkd && /lib/systemd/systemd-networkd-wait-online -q --timeout=10"
# A unit can count as started before its program has listened, or crashed.
# The base system's own do neither late, while their files are older than the node.
_SETTLE = (
    "{ systemctl list-units --type=service --state=running --plain --no-legend"
    " | grep -vE '^(aftermath-|systemd-|(cron|dbus|ssh)[.])';"
    " find /etc/systemd/system /etc/default /lib/systemd/system -type f -newercc /etc/machine-id 2>&1;"
    " } | grep -q . && sleep 2"
)


class PodmanNode(Node):
    watches_boots = True

    def __init__(self, container: Container, *, recreates: bool) -> None:
        self.name = container.node
        self.container = container
        self._recreates = recreates
        self._changed = asyncio.Event()
        self._channel = Channel(self.name, self._notify)
        self._link = Link(self._channel)
        self._starting = asyncio.Lock()
        self._started_boot: str | None = None
        self._first_process: int | None = None
        self._recreation_due = False
        self._unanswered_boots = self._silence = 0
        self._ending: AftermathError | None = None
        self._tasks: list[asyncio.Task[None]] = []

    async def launch(self) -> None:
        self.container.share_files()
        await self._link.listen(self.container.shared)
        await self.container.create()
        self._tasks = [asyncio.create_task(self._keep_running()), asyncio.create_task(self._watch())]
        await self._ready()

    async def close(self) -> None:
        self._end(HarnessError(f"{self.name} has been destroyed."))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.container.stop_watcher()
        self._link.close()

    async def start(self, command: str, label: str = "") -> Process:
        await self._ready()
        return self._channel.start(command, label=label)

    async def watch(self, listener: Listener) -> None:
        await self._ready()
        await self.container.watch(listener)

    async def boot_id(self) -> str:
        return await self._ready()

    def console_log(self) -> str:
        return self.container.console_text()

    async def reboot(self) -> None:
        before = await self._ready()
        self._recreation_due = self._recreates
        if self._first_process is not None:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._first_process, signal.SIGRTMIN + 5)  # systemd's, for a reboot
        if not await self._until(lambda: self._channel.boot_id not in (None, before), _BOOT_SECONDS):
            raise NodeUnreachableError(f"{self.name} did not restart when it was told to.")
        await self._ready()

    async def power_off(self) -> None:
        self._end(NodeUnreachableError(f"{self.name} does not answer: it is powered off."))
        while not self._tasks[0].done():  # a restart may be under way
            if self._first_process is not None:
                with suppress(ProcessLookupError):
                    signal.pidfd_send_signal(self._first_process, signal.SIGKILL)
            await asyncio.wait(self._tasks[:1], timeout=0.2)

    async def power_on(self) -> None:
        if self._tasks[0].done() and isinstance(self._ending, NodeUnreachableError):
            self._ending, self._unanswered_boots, self._silence = None, 0, 0
            self._tasks[0] = asyncio.create_task(self._keep_running())
        await self._ready()

    async def wait_until_started(self) -> str:
        async with self._starting:
            for _ in range(_MOST_BOOTS):
                with suppress(DisconnectedError):
                    return await self._finish_starting()
        raise NodeUnreachableError(f"{self.name} does not answer: it keeps rebooting.")

    async def _ready(self) -> str:
        while (boot_id := await self._connected()) != self._started_boot:
            await self.wait_until_started()
        return boot_id

    async def _connected(self) -> str:
        await self._until(lambda: self._channel.boot_id is not None)
        return self._channel.boot_id or ""

    async def _finish_starting(self) -> str:
        boot_id = await self._connected()
        is_new = boot_id != self._started_boot
        question = self._channel.start(_STATE if is_new else _STATE.removesuffix(" --wait"))
        answer = await collect(question, timeout=_BOOT_SECONDS)
        # One unit that never finishes starting leaves a node that can still be examined.
        state = "starting" if answer.timed_out else answer.stdout.decode(errors="replace").strip()[:40] or "unknown"
        if state == "maintenance":
            raise NodeUnreachableError(f"{self.name} is in emergency or rescue mode.")
        if state == "stopping" or self._channel.boot_id != boot_id:
            await self._until(lambda: self._channel.boot_id != boot_id, _BOOT_SECONDS)
            raise DisconnectedError(f"{self.name} is going down.")
        if is_new:
            self.container.forget_identity()
            if interfaces := "".join(f" -i {name}" for name in self.container.addressed):
                await collect(self._channel.start(_AWAIT_NETWORK + interfaces), timeout=30)
            await collect(self._channel.start(_SETTLE), timeout=30)
        self._started_boot, self._unanswered_boots = boot_id, 0
        return state

    async def _keep_running(self) -> None:
        try:
            while (status := await self._run_once()) == _ASKED_TO_REBOOT:
                if self._unanswered_boots >= _MOST_BOOTS:
                    return self._end(NodeUnreachableError(f"{self.name} does not answer: it keeps rebooting."))
                if self._recreation_due:
                    self._recreation_due = False
                    await self.container.recreate()
        except (HarnessError, OSError, ValueError) as error:
            return self._end(HarnessError(f"Cannot run the container of {self.name}: {error}"))
        if status == 128 + signal.SIGKILL:  # nothing in a namespace can send that to its first process
            return self._end(HarnessError(f"The container of {self.name} was killed from outside, or for its memory."))
        why = "it is powered off" if status in (0, 128 + signal.SIGINT) else f"its init ended with status {status}"
        return self._end(NodeUnreachableError(f"{self.name} does not answer: {why}."))

    async def _run_once(self) -> int:
        self._unanswered_boots += 1
        self._first_process = descriptor = await self.container.start()
        try:
            return await self.container.wait(descriptor)
        finally:
            self._first_process = None
            os.close(descriptor)
            self._link.hang_up()

    async def _watch(self) -> None:
        """Count the seconds in which an answer is due and none comes. An idle node is left alone."""
        while True:
            asked = time.monotonic()
            awaited = self._channel.busy or self._channel.boot_id is None or self._silence
            if awaited:
                self._channel.send(Kind.PING)
            await asyncio.sleep(1)
            self._silence = self._silence + 1 if awaited and self._channel.heard_at < asked else 0
            if failure := self._failure():
                self._channel.fail_commands(failure)
            self._notify()

    def _failure(self) -> AftermathError | None:
        most = _BOOT_SECONDS if self._channel.boot_id is None else _SILENT_SECONDS
        if self._silence > most and not self._ending:
            return NodeUnreachableError(f"{self.name} does not answer: it has been silent for {most} s.")
        return self._ending

    async def _until(self, condition: Callable[[], bool], seconds: float | None = None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (failure := self._failure()):
                    if condition():
                        return True
                    await self._changed.wait()
                raise failure
        return False

    def _end(self, why: AftermathError) -> None:
        self._ending = self._ending or why
        self._channel.fail_commands(self._ending)
        self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()
