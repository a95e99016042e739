"""Making a lab of clones."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any

import psutil

from ..._model.errors import HarnessError, InputError, NodeUnreachableError
from .. import programs
from ..provider import LabContext, Node, Provider, Resource
from ..spec import LabSpec
from . import host
from .clone import Cloning
from .hardware import DISK_SLOTS, MANAGEMENT, NIC_SLOTS, PROXY, Shape
from .health import Patience
from .identity import Identity
from .node import QemuNode
from .switch import Switch
from .template import Template, ensure_template

MOST_NODES = 16
MOST_CPUS = 32
LEAST_MEMORY = 192


class QemuProvider(Provider):
    can_fork = has_switches = True
    proxy_url = f"http://{PROXY}"

    def __init__(self, patience: Patience | None = None) -> None:
        self._patience = patience or Patience()
        self._nodes: dict[str, QemuNode] = {}
        self._clonings: dict[str, Cloning] = {}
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
        self._switches = {network: Switch() for network in (*spec.networks, *spec.trunks)}
        for trunk, vlans in spec.trunks.items():
            for vlan, network in vlans.items():
                self._switches[trunk].carry(vlan, self._switches[network])
        self._nodes = {name: QemuNode(name, self._patience) for name in spec.nodes}
        context.record(Resource("qemu", _tag(context)))
        self._clonings = {
            name: Cloning(
                spec.nodes[name],
                Identity(spec, name),
                kind[1],
                templates[kind],
                _tag(context),
                context.folder.absolute(),
            )
            for name, kind in kinds.items()
        }
        try:
            await _all(
                cloning.start(self._nodes[name], self._switches, context.proxies.get(name))
                for name, cloning in self._clonings.items()
            )
        except NodeUnreachableError as error:
            raise HarnessError(f"A new node failed. {error}") from error
        except OSError as error:
            raise HarnessError(f"Cannot make the lab in {context.folder}: {error.strerror or error}.") from error
        for name, cloning in self._clonings.items():
            paused = Template.read(cloning.template / "template.json").paused
            self._nodes[name].resume(cloning.identity.resume_command(paused))
        return self._nodes

    async def set_link(self, node: str, network: str, *, up: bool) -> None:
        networks = list(self._clonings[node].wanted.networks)
        if network not in networks:
            raise InputError(f"{node} is not on a network {network!r}. It is on: {', '.join(networks) or 'none'}.")
        await self._nodes[node].machine.execute("set_link", {"name": f"eth{networks.index(network) + 1}", "up": up})

    async def set_power(self, node: str, *, on: bool) -> None:
        await self._nodes[node].machine.set_power(on=on)
        if on:
            await self._nodes[node].wait_until_started()

    def fork(self, node: str, proxy: Path) -> AbstractAsyncContextManager[Node]:
        return self._clonings[node].fork(self._nodes[node], proxy)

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
