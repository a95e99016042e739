"""Starting QEMU from a saved state: a node from its template or from a saved lab, or a fork from a running node."""

from __future__ import annotations

import asyncio
import shlex
import tempfile
import time
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from ..._model.errors import HarnessError
from .. import programs
from ..channel.wire import Kind
from ..provider import collect
from ..spec import NodeSpec
from . import hardware, unfit
from .hardware import DISK_SLOTS, NIC_SLOTS, Shape
from .identity import Identity
from .machine import Machine
from .node import QemuNode
from .switch import Switch

_ADVANCE_CLOCK = (
    "my $time = pack 'q2', 0, 0; syscall 96, $time, 0; my ($s, $us) = unpack 'q2', $time; $us += %d; "
    "$time = pack 'q2', $s + int($us / 1e6), $us %% 1e6; syscall 164, $time, 0"
)


@dataclass(frozen=True)
class Cloning:
    """All that a node's QEMU is started from."""

    wanted: NodeSpec
    identity: Identity
    shape: Shape
    template: Path
    tag: str
    scratch: Path
    saved: Path | None = None
    """What `write` made of another lab's node. This one starts from there, and not from the template."""

    async def start(self, node: QemuNode, switches: Mapping[str, Switch], proxy: Path | None) -> None:
        if self.saved:
            await self._load(node, switches, proxy, self.saved)
            await node.patiently(self.identity.renew(node.machine.channel))
            return
        with unfit.loading(self.template):
            await self._launch(node.machine, switches, proxy)
            await node.machine.migrate("migrate-incoming", "exec:cat state")
        await self._plug_interfaces(node.machine)
        for slot, size in zip(DISK_SLOTS, self.wanted.disks, strict=False):
            await _plug_disk(node.machine, slot, _empty(self.scratch / f"{node.name}-disk{slot}.raw", size))
        with unfit.loading(self.template):
            await _run_on(node)
        await node.patiently(self.identity.give(node.machine.channel))

    @asynccontextmanager
    async def fork(self, original: QemuNode, proxy: Path) -> AsyncIterator[QemuNode]:
        await original.boot_id()
        fork = QemuNode(original.name, original.health.patience)
        switches = {network: Switch() for network in self.wanted.networks}
        try:
            with tempfile.TemporaryDirectory(dir=self.scratch) as name:
                folder = Path(name)
                # Cut short, this would leave the original paused.
                await asyncio.shield(self._write_alone(original, folder))
                await self._load(fork, switches, proxy, folder)
                yield fork
        finally:
            await fork.close()
            for switch in switches.values():
                switch.close()

    async def write(self, node: QemuNode, folder: Path) -> None:
        """Save the memory and disks of a node that is `paused`."""
        machine, root = node.machine, folder / "root.qcow2"
        below = self.saved / "root.qcow2" if self.saved else self.template / "disk.qcow2"
        await hardware.create_disk(folder, "-F", "qcow2", "-b", str(below), root.name)
        await _copy_disk(machine, "root", "top", {"driver": "qcow2", "file": _file(root), "backing": None})
        for slot, size in zip(DISK_SLOTS, self.wanted.disks, strict=False):
            # In a raw file, the copy would allocate the empty parts too.
            await hardware.create_disk(folder, name := f"disk{slot}.qcow2", f"{size}G")
            await _copy_disk(machine, f"disk{slot}", "full", {"driver": "qcow2", "file": _file(folder / name)})
        await machine.execute("migrate-set-parameters", {"max-bandwidth": 2**34})
        await machine.migrate("migrate", f"exec:cat >{shlex.quote(str(folder / 'state'))}")

    async def _write_alone(self, node: QemuNode, folder: Path) -> None:
        async with paused([node]):
            await self.write(node, folder)

    async def _load(self, node: QemuNode, switches: Mapping[str, Switch], proxy: Path | None, folder: Path) -> None:
        await self._launch(node.machine, switches, proxy, folder / "root.qcow2")
        await self._plug_interfaces(node.machine)
        for slot in DISK_SLOTS[: len(self.wanted.disks)]:
            own = self.scratch / f"{node.name}-disk{slot}.raw"
            await _unpack(folder / f"disk{slot}.qcow2", own)
            await _plug_disk(node.machine, slot, own)
        await node.machine.migrate("migrate-incoming", f"exec:cat {shlex.quote(str(folder / 'state'))}")
        await _run_on(node)

    async def _launch(
        self, machine: Machine, switches: Mapping[str, Switch], proxy: Path | None, forked_disk: Path | None = None
    ) -> None:
        macs = [interface.mac for interface in self.identity.interfaces]
        arguments = hardware.arguments(self.shape, clone=True, macs=macs, proxy=proxy, forked_disk=forked_disk)
        with ExitStack() as stack:
            ports = [stack.enter_context(await switches[network].add_port()) for network in self.wanted.networks]
            for interface, port in zip(self.identity.interfaces[1:], ports, strict=True):
                arguments += ["-netdev", f"socket,id={interface.name},fd={port.fileno()}"]
            await machine.launch(
                self.shape.hypervisor.binary,
                arguments,
                tag=self.tag,
                cwd=self.template,
                scratch=self.scratch,
                sockets=ports,
            )

    async def _plug_interfaces(self, machine: Machine) -> None:
        for slot, interface in zip(NIC_SLOTS[1:], self.identity.interfaces[2:], strict=False):
            nic = {"driver": "virtio-net-pci", "netdev": interface.name, "mac": interface.mac, "romfile": ""}
            await machine.execute("device_add", {**nic, "addr": f"{slot:x}"})


@asynccontextmanager
async def paused(nodes: Collection[QemuNode]) -> AsyncIterator[None]:
    await asyncio.gather(*(node.machine.execute("stop") for node in nodes))
    stopped = time.monotonic()
    try:
        yield
    finally:
        await asyncio.gather(*(node.machine.resume() for node in nodes))
        # The guests' clocks stood still meanwhile.
        advance = _ADVANCE_CLOCK % ((time.monotonic() - stopped) * 1e6)
        await asyncio.gather(*(collect(node.machine.channel.start(advance, Kind.PERL)) for node in nodes))


async def _run_on(node: QemuNode) -> None:
    await node.machine.execute("cont")
    node.machine.channel.begin_session()
    await node.connected()


def _empty(path: Path, gibibytes: int) -> Path:
    with path.open("wb") as stream:
        stream.truncate(gibibytes * 2**30)
    return path


async def _unpack(source: Path, target: Path) -> None:
    command = programs.dying_with_us("qemu-img", "convert", "-f", "qcow2", "-O", "raw", str(source), str(target))
    if await (await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)).wait():
        raise HarnessError(f"Cannot copy {source} to {target.parent}.")


def _file(path: Path) -> dict[str, object]:
    return {"driver": "file", "filename": str(path), "discard": "unmap", "cache": {"no-flush": True}}


async def _plug_disk(machine: Machine, slot: int, path: Path) -> None:
    await machine.execute("blockdev-add", {**_file(path), "node-name": f"disk{slot}"})
    disk = {"driver": "virtio-blk-pci", "drive": f"disk{slot}", "werror": "stop", "rerror": "stop"}
    await machine.execute("device_add", {**disk, "addr": f"{slot:x}"})
    path.unlink()


async def _copy_disk(machine: Machine, device: str, extent: str, target: Mapping[str, object]) -> None:
    await machine.execute("blockdev-add", {**target, "node-name": "copy"})
    try:
        job = {"job-id": "copy", "device": device, "target": "copy", "sync": extent, "auto-dismiss": False}
        await machine.execute("blockdev-backup", job)
        while (state := (await machine.execute("query-jobs"))[0])["status"] != "concluded":
            await asyncio.sleep(0.02)
        await machine.execute("job-dismiss", {"id": "copy"})
    finally:
        await machine.execute("blockdev-del", {"node-name": "copy"})
    if "error" in state:
        raise HarnessError(f"Cannot copy a disk of {machine.name}: {state['error']}.")
