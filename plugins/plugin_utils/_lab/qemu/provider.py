"""Making a lab of clones."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any

import psutil

from ..._model.errors import HarnessError, InputError, NodeUnreachableError
from ..hostvars import store_variables
from ..jobs import side_by_side
from ..management import PROXY, refuse_overlap
from ..prepared import NotKeptError
from ..provider import LabContext, Node, Provider, Resource, not_on
from ..spec import LabSpec
from . import host, kvm, saving, settings, unfit
from .clone import Cloning
from .hardware import DISK_SLOTS, NIC_SLOTS, Shape
from .health import Patience
from .identity import Identity
from .imported.clone import Clone
from .imported.node import ImportedNode
from .imported.template import ensure_template as ensure_imported_template
from .imported.template import shape_of
from .node import QemuNode
from .settings import QemuSettings
from .switch import Switch
from .template import Template, ensure_template

MOST_NODES = 16
MOST_CPUS = 32
LEAST_MEMORY = 192


class QemuProvider(Provider):
    can_fork = can_save = has_trunks = has_switches = True
    proxy_url = f"http://{PROXY}"

    def __init__(self, patience: Patience | None = None) -> None:
        self._patience = patience or Patience()
        self._nodes: dict[str, QemuNode | ImportedNode] = {}
        self._built: dict[str, tuple[QemuNode, Cloning]] = {}
        self._resume_commands: dict[str, str] = {}
        self._imported: dict[str, Clone] = {}
        self._switches: dict[str, Switch] = {}
        self._facts: dict[str, str] = {}
        self._closed = False

    def read_settings(self, value: object, base: Path) -> dict[str, Any]:
        return settings.read(value, base).model_dump(mode="json", exclude_none=True)

    def check(self, spec: LabSpec) -> None:
        wanted = QemuSettings.model_validate(spec.settings)
        host.require_qemu(wanted)
        kvm.check(wanted)
        if len(spec.nodes) > MOST_NODES:
            raise InputError(f"A qemu lab has at most {MOST_NODES} nodes, not {len(spec.nodes)}.")
        refuse_overlap(spec)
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
        self._hypervisor = await asyncio.to_thread(kvm.choose, QemuSettings.model_validate(spec.settings))
        self._spec, self._facts["accelerator"] = spec, self._hypervisor.accelerator
        if self._hypervisor.problem:
            context.progress(f"Guests are emulated, which is slower: {self._hypervisor.problem}.")
        for name in spec.nodes:
            await self._prepare(spec, name, context)
        self._switches = {network: Switch() for network in (*spec.networks, *spec.trunks)}
        for trunk, vlans in spec.trunks.items():
            for vlan, network in vlans.items():
                self._switches[trunk].carry(vlan, self._switches[network])
        context.record(Resource("qemu", _tag(context)))
        try:
            await side_by_side(self._start(name, context) for name in spec.nodes)
            if self._imported:
                store_variables(context.folder, {name: it.node.variables for name, it in self._imported.items()})
        except NodeUnreachableError as error:
            raise HarnessError(f"A new node failed. {error}") from error
        except OSError as error:
            raise HarnessError(f"Cannot make the lab in {context.folder}: {error.strerror or error}.") from error
        for name, (node, _) in self._built.items():
            node.resume(self._resume_commands[name])
        return self._nodes

    async def _prepare(self, spec: LabSpec, name: str, context: LabContext) -> None:
        """Make the node's template, if no lab has."""
        wanted = spec.nodes[name]
        image = context.images[wanted.image]
        if image.imported:
            sizes = shape_of(image, wanted, self._hypervisor)
            template = await ensure_imported_template(image, sizes, context.progress)
            self._imported[name] = Clone(spec, name, context, sizes, template)
            self._nodes[name] = self._imported[name].node
            return
        shape = Shape(wanted.memory, wanted.cpus, self._hypervisor, bool(wanted.networks))
        template = await ensure_template(image, shape, context.progress)
        node = self._nodes[name] = QemuNode(name, self._patience)
        if folder := context.saved and context.saved / name:
            saved = saving.SavedNode.resting_on(template, folder)
            identity = Identity(spec, name, image.mirrors, bytes.fromhex(saved.macs))
            self._resume_commands[name] = saved.resume_command
        else:
            identity = Identity(spec, name, image.mirrors)
            self._resume_commands[name] = identity.resume_command(Template.read(template / "template.json").paused)
        cloning = Cloning(wanted, identity, shape, template, _tag(context), context.folder.absolute(), folder)
        self._built[name] = node, cloning

    async def _start(self, name: str, context: LabContext) -> None:
        try:
            await self._clone(name, context)
        except unfit.UnfitError as error:
            if self._closed:  # we have killed it ourselves
                raise
            context.progress(f"{error} Making a new one.")
            unfit.discard(error.template)
            await self._nodes[name].close()
            await self._prepare(self._spec, name, context)
            await self._clone(name, context)

    async def _clone(self, name: str, context: LabContext) -> None:
        if name in self._imported:
            await self._imported[name].start(self._switches, _tag(context))
        else:
            node, cloning = self._built[name]
            await cloning.start(node, self._switches, context.proxies.get(name))

    async def set_link(self, node: str, network: str, *, up: bool) -> None:
        networks = list(self._spec.nodes[node].networks)
        if network not in networks:
            raise not_on(node, network, networks)
        await self._nodes[node].machine.execute("set_link", {"name": f"eth{networks.index(network) + 1}", "up": up})

    async def set_power(self, node: str, *, on: bool) -> None:
        await self._nodes[node].machine.set_power(on=on)
        if on:
            await self._nodes[node].wait_until_started()

    def fork(self, node: str, proxy: Path) -> AbstractAsyncContextManager[Node]:
        if node not in self._built:
            raise InputError(f"{node} is of an imported image, so it cannot be forked.")
        original, cloning = self._built[node]
        return cloning.fork(original, proxy)

    async def save(self, folder: Path) -> None:
        for name in self._imported:
            raise NotKeptError(f"{name} is of an imported image")
        await saving.save(dict(self._built.values()), folder)

    async def close(self) -> None:
        self._closed = True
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


def _tag(context: LabContext) -> str:
    return f"aftermath-{context.lab_id}"
