"""A node that is reached over SSH, and whose machine we can see."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ...._model.errors import AftermathError, HarnessError, NodeUnreachableError
from ... import startup
from ...images.definition import Guest
from ...platforms import PLATFORMS, direct_login
from ...provider import collect
from ...quiet import Quiet
from ...ssh import SshNode
from ...transcript import Transcript
from ..health import MOST_BOOTS
from ..machine import Machine
from . import login
from .dialogue import SerialConsole

_PAUSE = 2


class ImportedNode(SshNode):
    def __init__(self, name: str, guest: Guest, image: Path, scratch: Path) -> None:
        """`image` is the image's folder. Launch `machine`, and then call `find_port`."""
        self.machine, self.console = Machine(name), SerialConsole()
        self.machine.console, self.machine.on_change = self.console, self._follow_machine
        unknown = login.target(guest, image, 0, pinned=True)
        super().__init__(name, unknown, scratch, patience=guest.boot_timeout, console=self.console.text)
        self.platform = PLATFORMS[guest.platform]
        self._guest, self._image, self._port = guest, image, 0
        self._resets = self._resets_when_reached = 0
        self._reached_at = 0.0
        self.transcript = Transcript()

    async def find_port(self, *, pinned: bool = True) -> None:
        table = await self.machine.execute("human-monitor-command", {"command-line": "info usernet"})
        if not (found := re.search(r"HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)", table)):
            raise HarnessError(f"QEMU forwards no port to {self.name}.")
        self._port = int(found[1])
        self._connection.target = login.target(self._guest, self._image, self._port, pinned=pinned)

    @property
    def variables(self) -> Mapping[str, object]:
        """For the lab's inventory."""
        direct = direct_login(self._port, self._guest.user, self._image / login.KEY)
        return {**self.platform.variables, **(direct if self.platform.has_own_cli else {})}

    async def connect(self) -> str:
        self._refuse_if_off()
        boot_id = await super().connect()
        self._resets_when_reached, self._reached_at = self.machine.resets, time.monotonic()
        return boot_id

    async def take_as_started(self) -> None:
        """For a fresh clone."""
        self._started_boot = await self._connected()

    async def must(self, what: str, command: str) -> None:
        """Run a command of the harness's own, which has to succeed."""
        done = await self.run(command, timeout=self._patience)
        self.transcript.ran(what, command, done)
        if done.status != 0:
            said = "\n".join((done.stdout + done.stderr).decode(errors="replace").strip().splitlines()[-15:])
            ending = f"took over {self._patience:g} s" if done.timed_out else f"ended with status {done.status}"
            raise HarnessError(f"{self.name}: {what} {ending}.\n{said}".strip())

    async def set_clock(self) -> None:
        process = await self.start(self.platform.set_clock)
        # The time is read only once the guest is waiting for it.
        if (done := await collect(process, b"%d\n" % round(time.time()), self._patience)).status != 0:
            raise HarnessError(f"Cannot set the clock of {self.name}: {done.stderr.decode(errors='replace').strip()}")

    async def takes_only_keys(self) -> bool:
        return await login.takes_only_keys(self._connection.target)

    async def begin_power_off(self) -> None:
        await self._ask(startup.detached(self.platform.power_off))

    def log_out(self) -> None:
        self._connection.drop()

    def check_machine(self) -> None:
        self._refuse_if_off()
        # An alarm that the node has outlived was only text.
        if self.console.alarm and self.console.alarm_at > self._reached_at:
            raise NodeUnreachableError(f"{self.name} does not answer: {self.console.alarm}.")
        if self.machine.resets - self._resets_when_reached > MOST_BOOTS:
            raise NodeUnreachableError(f"{self.name} does not answer: it keeps rebooting.")

    @contextmanager
    def explaining(self, failure: str) -> Iterator[None]:
        """Until an agent has had the node, its silence is the image's fault, and the console says why."""
        try:
            yield
        except AftermathError as error:
            told = error
            if isinstance(error, NodeUnreachableError):
                screen = self.transcript.mask(self.console.last_screen())
                told = HarnessError(f"{failure}. {error} Its console:\n{screen}")
            told.add_note(self.transcript.text(self.console.text()))
            raise told from None

    async def close(self) -> None:
        await self.machine.close()
        await super().close()

    async def _state(self, boot_id: str) -> str:
        state = await super()._state(boot_id)
        if state not in startup.STARTED or boot_id == self._started_boot:
            return state
        quiet = Quiet(self.platform.quiet_seconds, self._now() + self._patience / 2)
        while not quiet.is_reached(await self._ask(self.platform.activity), self._now()):
            await asyncio.sleep(_PAUSE)
        now = await super()._state(boot_id)
        return now if now in (*startup.STARTED, "stopping", "maintenance") else state

    def _now(self) -> float:
        return self.machine.own_time()

    def _refuse_if_hopeless(self) -> None:
        self.check_machine()

    def _refuse_if_off(self) -> None:
        if self.machine.fault:
            raise HarnessError(self.machine.fault)
        if self.machine.powered_off:
            raise NodeUnreachableError(f"{self.name} does not answer: it is powered off.")

    def _follow_machine(self) -> None:
        """A connection would outlive its machine by a minute, and its commands with it."""
        if self.machine.resets != self._resets or self.machine.powered_off or self.machine.fault:
            self._resets, self._given_up = self.machine.resets, False
            self._connection.drop()
