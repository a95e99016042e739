"""The interface behind which every provider makes labs and reaches their nodes.

Whatever waits on a node raises `NodeUnreachableError` when the node is at fault, and `HarnessError` when we are.
"""

from __future__ import annotations

import asyncio
import importlib
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from .._model.errors import InputError, NodeUnreachableError
from .completed import Completed
from .platforms import PLATFORMS, Platform

if TYPE_CHECKING:
    from .._model.task import Task
    from .._model.trial import ImageUsed, Machines, Restart
    from .images.built import BuiltImage
    from .spec import LabSpec
    from .ssh.target import SshTarget
    from .watcher import Listener

PROVIDERS = {
    "qemu": ".qemu.provider:QemuProvider",
    "podman": ".podman.provider:PodmanProvider",
    "openstack": ".openstack.provider:OpenStackProvider",
    "playbooks": ".playbooks:PlaybooksProvider",
    "inventory": ".inventory:InventoryProvider",
}
OUTPUT_LIMIT = 128 * 2**20

Stream = Literal["stdout", "stderr"]


class DisconnectedError(NodeUnreachableError):
    """The node went down, or its end of the channel did, while a command was running. It may come back."""


@dataclass(frozen=True)
class Resource:
    """Something that must not outlive its lab, and that is not inside the lab's folder."""

    kind: str
    id: str


@dataclass(frozen=True)
class LabContext:
    """What the owner of a lab gives to its provider."""

    lab_id: str
    folder: Path
    """An existing private folder on disk. Its owner removes it after `Provider.destroy`."""
    images: Mapping[str, BuiltImage]
    """By `NodeSpec.image`. Empty unless the provider `builds_images`."""
    proxies: Mapping[str, Path] = field(default_factory=dict)
    """By node, the Unix socket of its egress proxy. A node reaches nothing else outside its lab."""
    record: Callable[[Resource], None] = field(default=lambda resource: None)
    """Called before each resource is made. It returns once the note would survive a crash."""
    progress: Callable[[str], None] = field(default=lambda message: None)
    logins: Mapping[str, SshTarget] = field(default_factory=dict)
    """By node, for machines that exist already."""
    mirrors: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By node, the URLs of the mirrors that its proxy serves."""
    saved: Path | None = None
    """What `Provider.save` wrote of a lab like this one. The nodes start from there."""


class Process(ABC):
    """A running command. It stalls while nobody reads its output."""

    @abstractmethod
    async def write(self, data: bytes) -> None:
        """Send to stdin, waiting while the command does not read. What it will never read is dropped."""

    @abstractmethod
    async def close_stdin(self) -> None: ...

    @abstractmethod
    def output(self) -> AsyncIterator[tuple[Stream, bytes]]:
        """Yield output until the command exits. What background jobs write after that is discarded."""

    @abstractmethod
    async def wait(self) -> int:
        """Return the exit status. This and `output` raise `DisconnectedError` if the node goes down first."""

    @abstractmethod
    def kill(self) -> None:
        """Kill the command's whole session and discard its further output. Does nothing once it has exited."""


class Node(ABC):
    name: str
    platform: Platform = PLATFORMS["linux"]
    watches_boots: ClassVar[bool] = False
    """Its watcher starts ahead of its services."""

    @abstractmethod
    async def start(self, command: str, label: str = "") -> Process:
        """Start a shell command as root in /root, first waiting for a node that is rebooting.

        A watcher knows the command and all that it starts by `label`, which has up to 12 letters and digits.
        """

    async def watch(self, listener: Listener) -> None:
        """Start a watcher, and another at each boot for as long as the listener wants one."""
        listener.fail("this kind of node has none")

    @abstractmethod
    async def reboot(self) -> None:
        """Reboot in an orderly way, prove it by a new boot id, and wait until the system has started."""

    @abstractmethod
    async def wait_until_started(self) -> str:
        """Wait until the system has finished starting, and return its state, such as `running` or `degraded`."""

    @abstractmethod
    async def boot_id(self) -> str: ...

    @abstractmethod
    def console_log(self) -> str:
        """The end of what the node wrote to its console. Works on a dead node."""

    def outage_since(self, moment: float) -> str | None:
        """What has failed on the way to the node since that time of day, for a command that was cut off."""
        return None

    async def run(
        self,
        command: str,
        stdin: bytes = b"",
        timeout: float | None = None,
        *,
        limit: int = OUTPUT_LIMIT,
        label: str = "probe",
    ) -> Completed:
        """Run a command to its end, keeping at most `limit` bytes of each stream."""
        return await collect(await self.start(command, label), stdin, timeout, limit)


async def collect(
    process: Process, stdin: bytes = b"", timeout: float | None = None, limit: int = OUTPUT_LIMIT
) -> Completed:
    kept = {"stdout": bytearray(), "stderr": bytearray()}
    status, truncated = None, False
    feeder = asyncio.create_task(_feed(process, stdin))
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                async for stream, data in process.output():
                    room = limit - len(kept[stream])
                    kept[stream] += data[:room]
                    truncated |= len(data) > room
                status = await process.wait()
    finally:
        feeder.cancel()
        process.kill()
    return Completed(status, bytes(kept["stdout"]), bytes(kept["stderr"]), truncated)


async def _feed(process: Process, data: bytes) -> None:
    await process.write(data)
    await process.close_stdin()


class Provider(ABC):
    """Makes and owns one lab."""

    machines: ClassVar[Machines] = "virtual"
    builds_images: ClassVar[bool] = True
    """False: `NodeSpec.image` is a name that only the provider gives a meaning to."""
    can_fork: ClassVar[bool] = False
    can_save: ClassVar[bool] = False
    runs_playbooks: ClassVar[bool] = False
    """Its supervisor needs the vault passwords and collections of the play."""
    has_trunks: ClassVar[bool] = False
    has_switches: ClassVar[bool] = False
    """It can carry out `set_link` and `set_power`."""
    proxy_url: ClassVar[str | None] = None
    """Where nodes find the egress proxy, if their way out is ours to control."""

    def read_settings(self, value: object, base: Path) -> dict[str, Any]:
        """Check the variable `aftermath_<provider>`, which may be None, and return it as `LabSpec.settings`."""
        return {}

    def restart(self, spec: LabSpec) -> Restart:
        """What `Node.reboot` comes to."""
        return "reboot"

    def images_used(self) -> Mapping[str, ImageUsed]:
        """By node, once the lab is created, for a provider whose images are its own."""
        return {}

    def check_task(self, task: Task) -> None:
        """Raise `InputError` if the task needs more than this provider's nodes can do."""
        if (task.trunks and not self.has_trunks) or (task.checks_switch and not self.has_switches):
            need = "has a VLAN trunk" if task.trunks else "has checks that cut links or power"
            raise InputError(f"The task {task.name} {need}, which this provider cannot give it. Use the qemu provider.")

    async def before_handover(self) -> None:  # noqa: B027
        """The nodes are prepared, and an agent is about to get them."""

    @abstractmethod
    def check(self, spec: LabSpec) -> None:
        """Raise `InputError` if this provider, on this controller, cannot make such a lab. Starts nothing."""

    @abstractmethod
    async def create(self, spec: LabSpec, context: LabContext) -> Mapping[str, Node]:
        """Return the nodes, each with its identity and ready for commands. Call `close` also if this fails.

        Some services may still be starting: call `Node.wait_until_started` before taking a baseline.
        """

    async def set_link(self, node: str, network: str, *, up: bool) -> None:
        """Pull the node's cable to a network, or plug it in again."""
        raise InputError("This provider cannot cut a link.")

    async def set_power(self, node: str, *, on: bool) -> None:
        """Cut the node's power without warning, or switch it on and wait until it has started."""
        raise InputError("This provider cannot switch a node's power.")

    def fork(self, node: str, proxy: Path) -> AbstractAsyncContextManager[Node]:
        """A throwaway copy of a running node, memory and disks, that is cut off from the other nodes."""
        raise InputError("This provider cannot fork a node.")

    async def save(self, folder: Path) -> None:
        """Write all nodes as they are at one moment, memory and disks, or raise `NotKeptError`. They run on."""
        raise InputError("This provider cannot save a lab.")

    @abstractmethod
    async def close(self) -> None:
        """Stop all that `create` started."""

    @abstractmethod
    def destroy(self, folder: Path, resources: list[Resource]) -> None:
        """Remove what is left of a lab, from its record alone and from any process. Already gone is fine."""

    @abstractmethod
    def describe(self) -> dict[str, str]:
        """Facts about the created lab that belong in a result, such as `accelerator`."""


def not_on(node: str, network: str, networks: Iterable[str]) -> InputError:
    return InputError(f"{node} is not on a network {network!r}. It is on: {', '.join(networks) or 'none'}.")


def load_provider(name: str) -> Provider:
    if name not in PROVIDERS:
        raise InputError(f"Unknown provider {name!r}. The providers are: {', '.join(PROVIDERS)}.")
    module, _, attribute = PROVIDERS[name].partition(":")
    provider: Provider = getattr(importlib.import_module(module, __package__), attribute)()
    return provider
