"""Hosts that the user already has, as a lab. It creates and destroys nothing."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from .._model import userfile
from .._model.errors import InputError, NodeUnreachableError
from .._model.stored import Record
from . import programs, startup
from .provider import LabContext, Node, Provider, Resource
from .spec import LabSpec
from .ssh import SshNode


class InventorySettings(userfile.UserModel):
    """The value of `aftermath_inventory`."""

    nodes: dict[str, str] = Field(default_factory=dict)
    """The inventory's host for each node of the task. Default: the host with the node's name."""
    reboot_timeout: int = Field(default=600, gt=0)
    """Seconds that a host may take to come back."""


class Needs(Record):
    reboot: bool = False
    addresses: bool = False
    account: str | None = None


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
        found = await asyncio.gather(*(self._problem(spec, hosts, name) for name in spec.nodes))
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

    async def _problem(self, spec: LabSpec, hosts: Hosts, name: str) -> str | None:
        """Why the host cannot stand for the node."""
        node, needs = self._nodes[name], hosts.needs
        try:
            boot_id = await node.connect()
        except NodeUnreachableError as error:
            return f"cannot be reached: {error}"
        is_container = (await node.run(startup.IS_CONTAINER)).status == 0
        if boot_id == startup.own_boot_id() and not is_container:
            return "is the controller itself."
        if needs.reboot and is_container:
            return "is a container, which cannot be rebooted."
        if needs.account and (await node.run(f"id {needs.account}")).status:
            return f"has no account {needs.account}."
        held = re.findall(r"[\d.]+", (await node.run("ip -4 -o address || ifconfig")).stdout.decode(errors="replace"))
        lacking = [str(it) for it in spec.nodes[name].networks.values() if needs.addresses and str(it) not in held]
        return f"lacks the address {lacking[0]}, which the task gives {name}." if lacking else None
