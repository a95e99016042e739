"""Hosts that the user already has, as a lab. It creates and destroys nothing."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from .._model import userfile
from .._model.errors import InputError
from . import programs
from .provider import LabContext, Node, Provider, Resource
from .spec import LabSpec
from .ssh import SshNode
from .ssh.fitness import Needs, objection


class InventorySettings(userfile.UserModel):
    """The value of `aftermath_inventory`."""

    nodes: dict[str, str] = Field(default_factory=dict)
    """The inventory's host for each node of the task. Default: the host with the node's name."""
    reboot_timeout: int = Field(default=600, gt=0)
    """Seconds that a host may take to come back."""


class Hosts(InventorySettings):
    needs: Needs = Field(default_factory=Needs)

    @classmethod
    def of(cls, spec: LabSpec) -> Hosts:
        return cls.model_validate(spec.settings)

    def host_of(self, node: str) -> str:
        return self.nodes.get(node, node)


class InventoryProvider(Provider):
    machines = "existing"
    builds_images = False

    def __init__(self) -> None:
        self._nodes: dict[str, SshNode] = {}

    def read_settings(self, value: object, base: Path) -> dict[str, Any]:
        return userfile.parse(value, InventorySettings, "aftermath_inventory").model_dump()

    def check(self, spec: LabSpec) -> None:
        programs.refuse_missing(programs.missing({"ssh": "openssh-client"}), "The inventory provider")
        for name, node in spec.nodes.items():
            if node.disks or None in node.networks.values():
                what = "an empty disk" if node.disks else "an interface without an address"
                raise InputError(f"The task gives {name} {what}, which the inventory provider cannot add to a host.")

    async def create(self, spec: LabSpec, context: LabContext) -> Mapping[str, Node]:
        hosts = Hosts.of(spec)
        for name in spec.nodes:
            self._nodes[name] = SshNode(name, context.logins[name], context.folder, patience=hosts.reboot_timeout)
        endpoints = {node.way.endpoint for node in self._nodes.values()}
        for node in self._nodes.values():
            node.way.is_agents = node.way.bastion in endpoints
        found = await asyncio.gather(*(objection(self._nodes[name], spec, hosts.needs) for name in spec.nodes))
        if problems := [f"{hosts.host_of(name)} {it}" for name, it in zip(spec.nodes, found, strict=True) if it]:
            raise InputError(f"No host was changed. {' '.join(problems)}")
        return self._nodes

    async def close(self) -> None:
        for node in self._nodes.values():
            await node.close()

    def destroy(self, folder: Path, resources: list[Resource]) -> None:
        pass

    def describe(self) -> dict[str, str]:
        return {}
