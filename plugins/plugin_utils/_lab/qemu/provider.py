"""Making a lab of clones."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from ..._model.errors import HarnessError, InputError, NodeUnreachableError
from .. import programs
from ..provider import LabContext, Node, Provider, Resource
from ..spec import LabSpec
from . import hardware, host
from .hardware import DISK_SLOTS, MANAGEMENT, NIC_SLOTS, Shape
from .health import Patience
from .identity import Identity
from .node import QemuNode
from .switch import Switch
from .template import Template, ensure_template

MOST_NODES = 16
MOST_CPUS = 32
LEAST_MEMORY = 192


class QemuProvider(Provider):
    def __init__(self, patience: Patience | None = None) -> None:
        self._patience = patience or Patience()
        self._nodes: dict[str, QemuNode] = {}
        self._switches: dict[str, Switch] = {}
        self._facts: dict[str, str] = {}

    def check(self, spec: LabSpec) -> None:
        programs.refuse_missing(host.missing_programs(), "The qemu provider (QEMU)")
        if len(spec.nodes) > MOST_NODES:
            raise InputError(f"A qemu lab has at most {MOST_NODES} nodes, not {len(spec.nodes)}.")
        for name, network in spec.networks.items():
            if network.overlaps(MANAGEMENT.network):
                raise InputError(f"The network {name} overlaps {MANAGEMENT.network}, by which nodes reach the proxy.")
        for name, node in spec.nodes.items():
            for what, count, least, most in (
                ("MiB of memory", node.memory, LEAST_MEMORY, psutil.virtual_memory().total // 2**20),
                ("processors", node.cpus, 1, MOST_CPUS),
                ("networks", len(node.networks), 0, len(NIC_SLOTS)),
                ("further disks", len(node.disks), 0, len(DISK_SLOTS)),
            ):
                if not least <= count <= most:
                    raise InputError(f"{name} asks for {count} {what}; a qemu node can have {least} to {most} here.")

    async def create(self, spec: LabSpec, context: LabContext) -> Mapping[str, Node]:
        kernel = next(iter(context.images.values())).folder / "vmlinuz"
        accelerator = self._facts["accelerator"] = await asyncio.to_thread(host.accelerator, kernel)
        kinds = {
            name: (node.image, Shape(node.memory, node.cpus, accelerator, bool(node.networks)))
            for name, node in spec.nodes.items()
        }
        templates = {
            (image, shape): await ensure_template(context.images[image], shape, context.progress)
            for image, shape in dict.fromkeys(kinds.values())
        }
        self._switches = {network: Switch() for network in spec.networks}
        self._nodes = {name: QemuNode(name, self._patience) for name in spec.nodes}
        context.record(Resource("qemu", _tag(context)))
        identities = {name: Identity(spec, name) for name in spec.nodes}
        try:
            await _all(
                self._clone(self._nodes[name], identities[name], spec, context, templates[kind], kind[1])
                for name, kind in kinds.items()
            )
        except NodeUnreachableError as error:
            raise HarnessError(f"A new node failed. {error}") from error
        except OSError as error:
            raise HarnessError(f"Cannot make the lab in {context.folder}: {error.strerror or error}.") from error
        for name, kind in kinds.items():
            paused = Template.read(templates[kind] / "template.json").paused
            self._nodes[name].resume(identities[name].resume_command(paused))
        return self._nodes

    async def close(self) -> None:
        for node in self._nodes.values():
            node.machine.kill()
        for node in self._nodes.values():
            await node.close()
        for switch in self._switches.values():
            switch.close()

    def destroy(self, folder: Path, resources: list[Resource]) -> None:
        tags = [["-name", resource.id] for resource in resources if resource.kind == "qemu"]
        found = [each for each in psutil.process_iter(["cmdline"]) if (each.info["cmdline"] or [])[1:3] in tags]
        for process in found:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(found, timeout=2)

    def describe(self) -> dict[str, str]:
        return self._facts

    async def _clone(
        self, node: QemuNode, identity: Identity, spec: LabSpec, context: LabContext, template: Path, shape: Shape
    ) -> None:
        machine, wanted = node.machine, spec.nodes[node.name]
        interfaces, macs = identity.interfaces[1:], [interface.mac for interface in identity.interfaces]
        arguments = hardware.arguments(shape, clone=True, macs=macs, proxy=context.proxies.get(node.name))
        with ExitStack() as stack:
            ports = [stack.enter_context(await self._switches[network].add_port()) for network in wanted.networks]
            for interface, port in zip(interfaces, ports, strict=True):
                arguments += ["-netdev", f"socket,id={interface.name},fd={port.fileno()}"]
            await machine.launch(arguments, tag=_tag(context), cwd=template, scratch=context.folder, sockets=ports)
        await machine.migrate("migrate-incoming", "exec:cat state")
        for slot, interface in zip(NIC_SLOTS[1:], interfaces[1:], strict=False):
            nic = {"driver": "virtio-net-pci", "netdev": interface.name, "mac": interface.mac, "romfile": ""}
            await machine.execute("device_add", {**nic, "addr": f"{slot:x}"})
        for slot, size in zip(DISK_SLOTS, wanted.disks, strict=False):
            await _plug_disk(node, slot, size, context.folder)
        await machine.execute("cont")
        machine.channel.begin_session()
        await node.connected()
        await node.patiently(identity.give(machine.channel))


async def _plug_disk(node: QemuNode, slot: int, size: int, folder: Path) -> None:
    path, name = folder.absolute() / f"{node.name}-disk{slot}.raw", f"disk{slot}"
    with path.open("wb") as stream:
        stream.truncate(size * 2**30)
    file = {"driver": "file", "filename": str(path), "discard": "unmap", "cache": {"no-flush": True}}
    await node.machine.execute("blockdev-add", {**file, "node-name": name})
    disk = {"driver": "virtio-blk-pci", "drive": name, "werror": "stop", "rerror": "stop"}
    await node.machine.execute("device_add", {**disk, "addr": f"{slot:x}"})
    path.unlink()


def _tag(context: LabContext) -> str:
    return f"aftermath-{context.lab_id}"


async def _all(jobs: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Run the jobs side by side. The first failure ends the others, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
