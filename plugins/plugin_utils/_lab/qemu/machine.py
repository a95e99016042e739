"""One QEMU process, with its monitor, console and channel."""

from __future__ import annotations

import asyncio
import logging
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from qemu.qmp import QMPClient, QMPError

from ..._model.errors import HarnessError, present
from .. import programs
from ..channel.client import Channel
from ..console import Console
from .watcher import WatcherPort

_MONITOR_TIMEOUT = 120
# The kernel and the firmware reset the machine several times for one reboot, within this many seconds.
_ONE_RESET = 5

# The library logs every lost connection; they are reported here, once.
logging.getLogger("qemu.qmp").addHandler(logging.NullHandler())


def own_time(pid: int | None) -> float:
    """A clock that stands still while the process is waiting for one of the controller's processors."""
    waited = 0
    for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with suppress(OSError, IndexError):
            waited = max(waited, int(path.read_text().split()[1]))
    return time.monotonic() - waited / 1e9


class Machine:
    """All its connections are socket pairs: they have no path, and vanish with the processes."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.on_change: Callable[[], None] = lambda: None
        self.channel = Channel(name, lambda: self.on_change())
        self.console = Console()
        self.watcher = WatcherPort()
        self.fault: str | None = None
        """Why the harness can no longer run this machine."""
        self.powered_off = False
        self.resets = 0
        self.monitored = False
        """QEMU has started, and takes questions."""
        self._reset_at = float("-inf")
        self._monitor = QMPClient(name)
        self._migrated = asyncio.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._listener: asyncio.Task[None] | None = None
        self._ended: asyncio.Task[None] | None = None
        self._cleanup = ExitStack()

    async def launch(
        self,
        binary: str,
        arguments: Sequence[str],
        *,
        tag: str,
        cwd: Path,
        scratch: Path,
        sockets: Sequence[socket.socket] = (),
    ) -> None:
        """Start QEMU, which inherits `sockets` and dies with the calling thread."""
        loop = asyncio.get_running_loop()
        near, far = {}, {}
        command = [binary, "-name", tag, "-nodefaults", "-no-user-config", "-display", "none", "-no-shutdown"]
        with ExitStack() as inherited:
            for role in ("monitor", "console", "channel", "watcher"):
                near[role], far[role] = socket.socketpair()
                self._cleanup.enter_context(near[role])
                command += ["-chardev", f"socket,id={role},fd={inherited.enter_context(far[role]).fileno()}"]
            command += ["-qmp", "chardev:monitor", "-serial", "chardev:console", *arguments]
            self._log = self._cleanup.enter_context(tempfile.TemporaryFile(dir=scratch))
            self._process = subprocess.Popen(
                programs.dying_with_us(*command),
                cwd=cwd,
                env={**os.environ, "TMPDIR": str(scratch.absolute())},
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[end.fileno() for end in (*far.values(), *sockets)],
                process_group=0,
            )
        for protocol, role in ((self.console, "console"), (self.channel, "channel"), (self.watcher, "watcher")):
            transport, _ = await loop.create_connection(lambda protocol=protocol: protocol, sock=near[role])  # type: ignore[misc]
            self._cleanup.callback(transport.abort)
        self._listener = asyncio.create_task(self._follow_events())
        self._ended = asyncio.create_task(self._follow_process())
        await self._ask(self._monitor.connect(near["monitor"]))
        self.monitored = True

    async def execute(self, command: str, arguments: Mapping[str, object] | None = None) -> Any:
        return await self._ask(self._monitor.execute(command, arguments))

    async def migrate(self, command: str, uri: str) -> None:
        """Save or load all state, but for memory that is in a shared file."""
        self._migrated.clear()
        wanted = [{"capability": name, "state": True} for name in ("x-ignore-shared", "events")]
        await self.execute("migrate-set-capabilities", {"capabilities": wanted})
        await self.execute(command, {"uri": uri})
        await self._ask(self._migrated.wait())
        if self.fault:
            raise HarnessError(self.fault)

    async def resume(self) -> None:
        """After a save. QEMU calls that completed a moment before it will run the machine again."""
        try:
            while (await self.execute("query-status"))["status"] == "finish-migrate":
                await asyncio.sleep(0.01)
            await self.execute("cont")
        except HarnessError as error:
            self.fail(str(error))  # or it would stay paused, and its commands would wait for ever
            raise

    async def set_power(self, *, on: bool) -> None:
        if on and self.powered_off:
            await self.execute("system_reset")
            await self.execute("cont")
        elif not on:
            await self.execute("stop")
            self.channel.end_session()
            self.watcher.lose()
        self.powered_off = not on
        self.on_change()

    def own_time(self) -> float:
        return own_time(self.pid)

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def quit(self) -> None:
        """Let QEMU finish writing its files, and end."""
        with suppress(HarnessError):
            await self.execute("quit")
        if self._ended:
            await self._ask(self._ended)

    def kill(self) -> None:
        self.fail(f"{self.name} has been destroyed.")
        if self._process:
            self._process.kill()

    async def close(self) -> None:
        self.kill()
        tasks = [task for task in (self._listener, self._ended) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._process:
            self._process.wait()
        with suppress(QMPError, OSError, EOFError):
            await self._monitor.disconnect()
        self._cleanup.close()

    async def _ask(self, question: Any) -> Any:
        try:
            return await asyncio.wait_for(question, _MONITOR_TIMEOUT)
        except (QMPError, OSError, EOFError) as error:
            # If QEMU is dying, its last words say more than the lost connection does.
            if self._ended:
                await asyncio.wait([self._ended], timeout=1)
            raise HarnessError(self.fault or f"QEMU failed for {self.name}: {str(error) or 'no answer'}.") from error

    async def _follow_process(self) -> None:
        process = present(self._process)
        loop, ended = asyncio.get_running_loop(), asyncio.Event()
        descriptor = os.pidfd_open(process.pid)
        loop.add_reader(descriptor, ended.set)
        try:
            await ended.wait()
        finally:
            loop.remove_reader(descriptor)
            os.close(descriptor)
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        words = " ".join(line for line in lines[-20:] if "has no peer" not in line)[-1000:]
        self.fail(f"QEMU ended under {self.name}, with status {process.wait()}. {words}".strip())

    async def _follow_events(self) -> None:
        async for event in self._monitor.events:
            self._handle(str(event["event"]), event.get("data", {}))
            self.on_change()

    def _handle(self, event: str, data: Any) -> None:
        if event == "VSERPORT_CHANGE" and data["id"] != "channel":
            return
        if event == "VSERPORT_CHANGE" and data["open"]:
            self.channel.begin_session()
        elif event == "VSERPORT_CHANGE":
            self.channel.end_session()
        elif event == "RESET":
            if time.monotonic() - self._reset_at > _ONE_RESET:
                self.resets, self._reset_at = self.resets + 1, time.monotonic()
            self.console.alarm = None
            self.channel.end_session()
        elif event == "SHUTDOWN" and data["guest"]:
            self.powered_off = True
            self.channel.end_session()
            self.watcher.lose()
        elif event == "SHUTDOWN":
            self.fail(f"QEMU was told to end under {self.name} ({data['reason']}).")
        elif event == "BLOCK_IO_ERROR":
            self.fail(f"The controller cannot {data['operation']} the disk of {self.name}: {data['reason']}.")
        elif event == "MIGRATION" and data["status"] == "completed":
            self._migrated.set()
        elif event == "MIGRATION" and data["status"] == "failed":
            self.fail(f"QEMU could not save or load the state of {self.name}. Is the controller's disk full?")

    def fail(self, why: str) -> None:
        self.fault = self.fault or why
        self._migrated.set()
        self.channel.fail_commands(HarnessError(self.fault))
        self.on_change()
