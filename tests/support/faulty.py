"""A provider and nodes that do as a test tells them, for the faults that a real guest cannot be made to have."""

import asyncio
import subprocess
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import (
    DisconnectedError,
    Node,
    Process,
    Provider,
    Resource,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.startup import with_power_commands
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, NodeUnreachableError


class ScriptedProcess(Process):
    """Knows `say TEXT`, `cat`, `fail`, `hang`, `drop`, `reboot`, `stall` and `crash`. Others print their arguments."""

    def __init__(self, node, command):
        self.node = node
        self.verb, _, self.text = command.removeprefix(with_power_commands("")).partition(" ")
        self.stdin = b""
        self.stdin_closed = asyncio.Event()
        self.killed = False

    async def write(self, data):
        self.stdin += data

    async def close_stdin(self):
        self.stdin_closed.set()

    async def output(self):
        await self.stdin_closed.wait()
        yield "stdout", self.stdin if self.verb == "cat" else self.text.encode(errors="replace")
        if self.verb == "hang":
            await asyncio.Future()
        self.node.boots += self.verb == "reboot"
        self.node.dead = self.verb == "crash"
        if self.verb in ("drop", "reboot", "crash"):
            raise DisconnectedError("gone")

    async def wait(self):
        return 137 if self.killed else int(self.verb == "fail")

    def kill(self):
        self.killed = True
        self.stdin_closed.set()


class ScriptedNode(Node):
    def __init__(self, name):
        self.name = name
        self.processes = []
        self.boots = 0
        self.dead = False

    async def start(self, command, label=""):
        await self.boot_id()
        if command == "bug":
            raise HarnessError("the channel broke")
        self.processes.append(ScriptedProcess(self, command))
        return self.processes[-1]

    async def reboot(self):
        await self.boot_id()
        self.boots += 1

    async def wait_until_started(self):
        await self.boot_id()
        return "starting" if any(process.verb == "stall" for process in self.processes) else "running"

    async def boot_id(self):
        if self.dead:
            raise NodeUnreachableError(f"{self.name} does not answer.")
        return str(self.boots)

    def console_log(self):
        return "Kernel panic"


class FaultyProvider(Provider):
    """Makes a process, an overlay and a file outside the lab's folder, and leaves all three when it is closed.

    A node named `hangs` or `fails` makes creation do so.
    """

    def check(self, spec):
        pass

    async def create(self, spec, context):
        outside = context.folder.parent.parent / f"server-{context.lab_id}"
        context.record(Resource("file", str(outside)))
        outside.touch()
        (context.folder / "overlay").touch()
        self.machine = subprocess.Popen(["sleep", "600"], start_new_session=True)
        context.progress("half made")
        if "hangs" in spec.nodes:
            await asyncio.Future()
        if "fails" in spec.nodes:
            raise OSError("no luck")
        return {name: ScriptedNode(name) for name in spec.nodes}

    async def close(self):
        pass

    def destroy(self, folder, resources):
        for resource in resources:
            Path(resource.id).unlink(missing_ok=True)

    def describe(self):
        return {}
