"""Deciding when a silent node has failed, and whose fault that is."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..._model.errors import AftermathError, HarnessError, NodeUnreachableError
from ..channel.wire import Kind
from .machine import Machine

TICK = 1.0
MOST_BOOTS = 4


@dataclass(frozen=True)
class Patience:
    """In seconds of `Machine.own_time`, so that a busy controller does not make a node look dead."""

    boot: float = 300
    """For shutting down, for reaching the channel after a reset, and for the rest of starting, each."""
    silence: float = 90
    alarm: float = 3
    """For a node whose console says that it has given up."""


class Health:
    """Watches one machine, and fails its commands when it is beyond answering them."""

    def __init__(self, machine: Machine, patience: Patience) -> None:
        self.patience = patience
        self._machine = machine
        self._channel = machine.channel
        self._changed = asyncio.Event()
        self._silence = 0.0
        self._heard_at = 0.0
        self._resets = self._resets_when_heard = 0
        machine.on_change = self._notify
        self._watcher = asyncio.create_task(self._watch())

    def close(self) -> None:
        self._watcher.cancel()

    def failure(self) -> AftermathError | None:
        if self._machine.fault:
            return HarnessError(self._machine.fault)
        why = self._why_node_is_down()
        return NodeUnreachableError(f"{self._machine.name} does not answer: {why}.") if why else None

    async def until(self, condition: Callable[[], bool], seconds: float = float("inf")) -> bool:
        """Wait for `condition`, or return False once the node has had `seconds`. Raises if the node fails."""
        deadline = None
        while not (failure := self.failure()):
            if condition():
                return True
            now = self._machine.own_time()
            deadline = now + seconds if deadline is None else deadline
            if now > deadline:
                return False
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK):
                    await self._changed.wait()
        raise failure

    async def within(self, task: asyncio.Future[Any], seconds: float) -> bool:
        task.add_done_callback(lambda _: self._notify())
        return await self.until(task.done, seconds)

    def _why_node_is_down(self) -> str | None:
        self._note_signs_of_life()
        console = self._machine.console
        if self._machine.powered_off:
            return "it is powered off"
        # An alarm that the node has outlived was only text.
        if console.alarm and console.alarm_at > self._heard_at - TICK and self._silence > self.patience.alarm:
            return console.alarm
        if self._machine.resets - self._resets_when_heard >= MOST_BOOTS:
            return "it keeps rebooting"
        if self._channel.boot_id is None and self._silence > self.patience.boot:
            return f"it did not come back within {self.patience.boot:g} s"
        if self._channel.boot_id is not None and self._silence > self.patience.silence:
            return f"it has hung for {self.patience.silence:g} s"
        return None

    def _note_signs_of_life(self) -> None:
        if self._channel.heard_at != self._heard_at:
            self._heard_at, self._silence = self._channel.heard_at, 0
            self._resets_when_heard = self._machine.resets
        if self._machine.resets != self._resets:
            self._resets, self._silence = self._machine.resets, 0

    async def _watch(self) -> None:
        while not self._machine.fault:
            # An idle node is left alone, so its silence means nothing.
            awaited = self._channel.busy or self._channel.boot_id is None or self._silence
            if not (awaited and self._machine.monitored):
                await asyncio.sleep(TICK)
                continue
            self._note_signs_of_life()
            before, started = self._machine.own_time(), time.monotonic()
            self._channel.send(Kind.PING)
            await asyncio.sleep(TICK)
            if self._channel.heard_at < started:
                passed = min(max(self._machine.own_time() - before, 0), TICK)
                await self._count_silence(passed)
            if failure := self.failure():
                self._channel.fail_commands(failure)
                self._notify()

    async def _count_silence(self, seconds: float) -> None:
        """Silence is the node's fault only while QEMU is running it."""
        try:
            status = (await self._machine.execute("query-status"))["status"]
        except HarnessError as error:
            self._machine.fail(str(error))
            return
        if status == "running":
            self._silence += seconds
        elif status not in ("shutdown", "inmigrate", "paused", "finish-migrate", "postmigrate", "prelaunch"):
            self._machine.fail(f"QEMU has stopped running {self._machine.name} ({status}).")

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()
