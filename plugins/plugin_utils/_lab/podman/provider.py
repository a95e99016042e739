"""Making a lab of containers."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..._model import userfile
from ..._model.errors import HarnessError, InputError, NodeUnreachableError
from ..._model.kernel import is_namespaced
from .. import management, programs
from ..jobs import side_by_side
from ..provider import LabContext, Node, Provider, Resource, not_on
from ..spec import LabSpec
from .cgroups import unified_hierarchy
from .container import Container
from .engine import PROGRAMS, Engine
from .image import ensure_imported
from .network import Network
from .node import PodmanNode
from .settings import PodmanSettings

if TYPE_CHECKING:
    from ..._model.task import Task
    from ..._model.trial import Restart

LEAST_MEMORY = 64
_INSTEAD = "Use the qemu provider."


class PodmanProvider(Provider):
    machines = "container"
    has_switches = True
    proxy_url = f"http://{management.PROXY}"

    def __init__(self) -> None:
        self._nodes: dict[str, PodmanNode] = {}
        self._networks: list[Network] = []
        self._cables: dict[str, dict[str, Network]] = {}
        self._recreates = False

    def read_settings(self, value: object, base: Path) -> dict[str, Any]:
        return userfile.parse(value, PodmanSettings, "aftermath_podman").model_dump(mode="json")

    def restart(self, spec: LabSpec) -> Restart:
        return PodmanSettings.model_validate(spec.settings).restart

    def check_task(self, task: Task) -> None:
        super().check_task(task)
        for name, node in task.nodes.items():
            if node.role == "router":
                raise InputError(f"{name} of the task {task.name} is a router, which a container cannot be. {_INSTEAD}")
            _refuse_disks(name, node.disks)
            expect = task.expect_of(name)
            # A glob that starts with a wildcard is taken to mean more than the container's own.
            shared = [key for key in expect.sysctls if not is_namespaced(key)]
            for kind, wanted in (("modules", expect.modules), ("sysctls", shared), ("mounts", expect.mounts)):
                if wanted:
                    raise InputError(
                        f"The task {task.name} expects {kind} on {name} ({', '.join(wanted)}), "
                        f"which in a container are the host's. {_INSTEAD}"
                    )

    def check(self, spec: LabSpec) -> None:
        for name, node in spec.nodes.items():
            _refuse_disks(name, node.disks)
            if node.memory < LEAST_MEMORY:
                raise InputError(f"{name} asks for {node.memory} MiB of memory; a container needs {LEAST_MEMORY}.")
        management.refuse_overlap(spec)
        programs.refuse_missing(programs.missing(PROGRAMS), "The podman provider")
        if os.geteuid():
            raise InputError("The podman provider needs root on the controller. The qemu provider does not.")
        if not unified_hierarchy():
            raise InputError("The podman provider needs cgroup v2, alone or beside v1, under /sys/fs/cgroup.")

    async def create(self, spec: LabSpec, context: LabContext) -> Mapping[str, Node]:
        self._recreates = self.restart(spec) == "recreation"
        try:
            images = {name: await ensure_imported(image, context.progress) for name, image in context.images.items()}
            networks = {name: await self._network() for name in spec.networks}
            for name, node in spec.nodes.items():
                own = await self._network()
                if proxy := context.proxies.get(name):
                    await own.serve_proxy(proxy)
                self._cables[name] = {network: networks[network] for network in node.networks}
                cables = [own, *self._cables[name].values()]
                container = Container(spec, name, context, cables, images[node.image])
                self._nodes[name] = PodmanNode(container, recreates=self._recreates)
            await side_by_side(node.launch() for node in self._nodes.values())
        except NodeUnreachableError as error:
            consoles = "".join(node.console_log()[-500:] for node in self._nodes.values())
            raise HarnessError(f"A new node failed. {error} {consoles}".strip()) from error
        except OSError as error:
            raise HarnessError(f"Cannot make the lab in {context.folder}: {error.strerror or error}.") from error
        return self._nodes

    async def before_handover(self) -> None:
        if self._recreates:
            await side_by_side(node.container.keep_layer() for node in self._nodes.values())

    async def set_link(self, node: str, network: str, *, up: bool) -> None:
        if network not in self._cables[node]:
            raise not_on(node, network, self._cables[node])
        await self._nodes[node].container.set_link(self._cables[node][network], up=up)

    async def set_power(self, node: str, *, on: bool) -> None:
        await (self._nodes[node].power_on() if on else self._nodes[node].power_off())

    async def close(self) -> None:
        """The containers themselves go in `destroy`."""
        await asyncio.gather(*(node.close() for node in self._nodes.values()))
        while self._networks:
            await self._networks.pop().close()

    def destroy(self, folder: Path, resources: list[Resource]) -> None:
        Engine(folder).remove(resources)

    def describe(self) -> dict[str, str]:
        return {}

    async def _network(self) -> Network:
        self._networks.append(network := Network())
        await network.open()
        return network


def _refuse_disks(node: str, disks: Sequence[int]) -> None:
    if disks:
        raise InputError(f"{node} asks for further disks, which a container cannot have. {_INSTEAD}")
