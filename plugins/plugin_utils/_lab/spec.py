"""What a lab consists of, whichever provider makes it."""

from __future__ import annotations

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from itertools import cycle
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from .._model.errors import InputError
from .._model.stored import Record

if TYPE_CHECKING:
    from .._model.task import Task

DEFAULT_ROUTER = "debian-router"
HostName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$")]


class NodeSpec(Record):
    image: str = "debian12"
    """An image's name, or the absolute path of its definition."""
    memory: int = Field(default=512, gt=0)
    """MiB."""
    cpus: int = Field(default=1, gt=0)
    disks: list[Annotated[int, Field(gt=0)]] = Field(default_factory=list)
    """The sizes of further, empty disks, in GiB."""
    networks: dict[str, IPv4Address | None] = Field(default_factory=dict)
    """One interface each, in this order: eth1, eth2 and so on. None leaves it without an address."""


class LabSpec(Record):
    provider: str = "qemu"
    settings: dict[str, Any] = Field(default_factory=dict)
    """The provider's own. They show in Ansible's output, so they hold no secret."""
    networks: dict[str, IPv4Network] = Field(default_factory=dict)
    trunks: dict[str, dict[int, str]] = Field(default_factory=dict)
    """By name, the network of each VLAN id. A node joins a trunk as it does a network, without an address."""
    nodes: dict[HostName, NodeSpec] = Field(min_length=1)

    @model_validator(mode="after")
    def _addresses_fit_networks(self) -> Self:
        for name, node in self.nodes.items():
            for network, address in node.networks.items():
                if network not in self.networks and (address or network not in self.trunks):
                    raise ValueError(f"{name} joins the unknown network {network}")
                if address and address not in self.networks[network]:
                    raise ValueError(f"{name}'s address {address} is outside {network}")
        return self

    @classmethod
    def for_task(
        cls, task: Task, *, image: str = "debian12", routers: Sequence[str] = (DEFAULT_ROUTER,), provider: str = "qemu"
    ) -> Self:
        """`image` and `routers` serve the nodes that name no image of their own: one router's for all, or one each."""
        open_routers = [name for name, node in task.nodes.items() if node.role == "router" and not node.image]
        if open_routers and len(routers) not in (1, len(open_routers)):
            raise InputError(f"aftermath_router names {len(routers)} images, for these: {', '.join(open_routers)}.")
        of_router = dict(zip(open_routers, cycle(routers)))
        nodes = {
            name: NodeSpec(
                image=node.image or of_router.get(name, image),
                memory=node.memory,
                cpus=node.cpus,
                disks=list(node.disks),
                networks=dict(node.networks),
            )
            for name, node in task.nodes.items()
        }
        return cls(provider=provider, networks=dict(task.networks), trunks=task.trunks, nodes=nodes)

    def interfaces(self, node: str) -> dict[str, IPv4Interface | None]:
        """The node's address and prefix on each of its networks."""
        return {
            network: IPv4Interface((address, self.networks[network].prefixlen)) if address else None
            for network, address in self.nodes[node].networks.items()
        }

    def node_by_address(self) -> dict[str, str]:
        """Each node under its name and under each of its addresses."""
        addresses = {str(it): name for name, node in self.nodes.items() for it in node.networks.values() if it}
        return {**addresses, **{name: name for name in self.nodes}}

    def hosts_seen_by(self, node: str) -> dict[str, IPv4Address]:
        """The address by which `node` knows each other node: one on a shared network, or else its first."""
        own = self.nodes[node].networks
        hosts = {}
        for name, other in self.nodes.items():
            addresses = {network: address for network, address in other.networks.items() if address}
            shared = [address for network, address in addresses.items() if network in own]
            if addresses and name != node:
                hosts[name] = (shared or list(addresses.values()))[0]
        return hosts
