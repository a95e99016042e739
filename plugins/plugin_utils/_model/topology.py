"""The nodes and networks that a task asks for."""

from __future__ import annotations

import re
from ipaddress import IPv4Address, IPv4Network
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .expect import Expect
from .userfile import MistakeError, UserModel, unknown

MAX_NODES = 16
NODES_GROUP = "aftermath_nodes"
DEFAULT_NETWORKS = {"lan": IPv4Network("10.10.0.0/24")}

_RESERVED_NAMES = ("localhost", "all", "ungrouped")
_MEBIBYTES = {"m": 1, "g": 1024}


def _node_name(name: str) -> str:
    if not re.fullmatch(r"[a-z]([a-z0-9-]{0,61}[a-z0-9])?", name):
        raise ValueError(f"{name!r} is not a host name: use lower-case letters, digits and inner hyphens, letter first")
    if name in _RESERVED_NAMES:
        raise ValueError(f"{name!r} has a meaning of its own in Ansible; give the node another name")
    return name


def _group_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(f"{name!r} is not an Ansible group name: use letters, digits and underscores")
    return name


def _network_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,14}", name):
        raise ValueError(f"{name!r} is not a network name: use up to 15 lower-case letters, digits, - and _")
    return name


def _network(value: Any) -> IPv4Network:
    try:
        network = IPv4Network(str(value).strip())
    except ValueError as error:
        raise ValueError(f"not an IPv4 network like 10.10.1.0/24: {error}") from None
    if network.prefixlen > 30:
        raise ValueError(f"{value} has no room for nodes; write it like 10.10.1.0/24")
    if network.is_loopback or network.is_multicast or network.is_reserved or network.network_address.is_unspecified:
        raise ValueError(f"nodes cannot have addresses in {network}")
    return network


def _size_in(unit: str) -> BeforeValidator:
    """Accept `512M` and `2 GiB` beside a plain number of `unit`."""

    def convert(value: Any) -> Any:
        found = re.fullmatch(r"(\d{1,9}) ?([mg])(?:i?b)?", str(value).strip().lower())
        if not found:
            return value
        size, rest = divmod(int(found[1]) * _MEBIBYTES[found[2]], _MEBIBYTES[unit])
        if rest:
            raise ValueError(f"{value} is not a whole number of {unit.upper()}iB")
        return size

    return BeforeValidator(convert)


def one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


NodeName = Annotated[str, AfterValidator(_node_name)]
NetworkName = Annotated[str, AfterValidator(_network_name)]
Network = Annotated[IPv4Network, BeforeValidator(_network)]
Memory = Annotated[int, Field(ge=128, le=1024 * 1024), _size_in("m")]
Disk = Annotated[int, Field(gt=0, le=1024), _size_in("g")]


class TaskNode(UserModel):
    """One machine."""

    image: str | None = None
    """Default: `aftermath_image`."""
    role: Literal["host", "router", "witness"] = "host"
    """A router's image comes from `aftermath_router`. A witness is for the checks alone, and closed to the agent."""
    memory: Memory = 512
    """In MiB."""
    cpus: int = Field(default=1, ge=1, le=64)
    disks: Annotated[tuple[Disk, ...], Field(max_length=8), BeforeValidator(one_or_many)] = ()
    """The sizes of further, empty disks, in GiB."""
    groups: Annotated[tuple[Annotated[str, AfterValidator(_group_name)], ...], BeforeValidator(one_or_many)] = ()
    """Ansible groups, for `prepare.yml` and playbook solutions."""
    networks: dict[str, IPv4Address | None] = Field(default_factory=dict, max_length=8)
    """The node's address on each network or trunk; null leaves the interface for the agent to address."""
    expect: Expect = Field(default_factory=Expect)
    """What the task calls for on this node, beside the task's own `expect`."""

    @property
    def witness(self) -> bool:
        return self.role == "witness"


class Topology(UserModel):
    networks: dict[NetworkName, Network] = Field(default_factory=dict)
    """Private networks by name."""
    trunks: dict[NetworkName, dict[Annotated[int, Field(ge=1, le=4094)], str]] = Field(default_factory=dict)
    """Links that carry several networks as tagged VLANs: by name, the network of each VLAN id."""
    nodes: dict[NodeName, TaskNode] = Field(default_factory=lambda: {"node1": TaskNode()})
    """1 to 16 machines by host name. Default: one, `node1`."""

    @model_validator(mode="after")
    def _check_nodes(self) -> Self:
        if not 1 <= len(self.nodes) <= MAX_NODES:
            raise MistakeError(f"a task has 1 to {MAX_NODES} nodes, not {len(self.nodes)}", "nodes")
        if all(node.witness for node in self.nodes.values()):
            raise MistakeError("every node is a witness, so the agent has none to work on", "nodes")
        for name, node in self.nodes.items():
            for group in node.groups:
                if group in self.nodes:
                    raise MistakeError(f"{group!r} names both a node and a group", "nodes", name, "groups")
        return self

    @model_validator(mode="after")
    def _check_trunks(self) -> Self:
        carriers: dict[str, str] = {}
        for name, vlans in self.trunks.items():
            if name in self.networks or not vlans:
                raise MistakeError(f"the trunk {name} needs a name that no network has, and a VLAN", "trunks", name)
            for vlan, network in vlans.items():
                if network not in self.networks:
                    raise MistakeError(f"{name}: {unknown('network', network, self.networks)}", "trunks", name, vlan)
                if network in carriers:  # the lab's switches know no spanning tree
                    raise MistakeError(f"{network} is on the trunk {carriers[network]} already", "trunks", name, vlan)
                carriers[network] = name
        return self

    @model_validator(mode="after")
    def _check_addresses(self) -> Self:
        holders: dict[tuple[str, IPv4Address], str] = {}
        for name, node in self.nodes.items():
            for network_name, address in node.networks.items():
                where = ("nodes", name, "networks", network_name)
                if network_name in self.trunks:
                    if address:
                        raise MistakeError(f"{name}: an interface on a trunk has no address; write null", *where)
                    continue
                network = self.networks.get(network_name)
                if network is None:
                    choices = [*self.networks, *self.trunks]
                    raise MistakeError(f"{name}: {unknown('network', network_name, choices)}", *where)
                if address is None:
                    continue
                if not network.network_address < address < network.broadcast_address:
                    raise MistakeError(f"{name}: {address} is not a host address of {network_name} ({network})", *where)
                holder = holders.setdefault((network_name, address), name)
                if holder != name:
                    raise MistakeError(f"{holder} and {name} both have the address {address}", *where)
        self.connected()
        return self

    def connected(self) -> tuple[dict[str, IPv4Network], dict[str, TaskNode]]:
        """The networks and nodes, with each node that names no network placed on the first one."""
        unplaced = [name for name, node in self.nodes.items() if "networks" not in node.model_fields_set]
        if len(self.nodes) == 1 or not unplaced:
            return self.networks, self.nodes
        networks = self.networks or DEFAULT_NETWORKS
        first, network = next(iter(networks.items()))
        taken = {node.networks.get(first) for node in self.nodes.values()}
        free = (address for address in network.hosts() if address not in taken)
        nodes = dict(self.nodes)
        for name in unplaced:
            address = next(free, None)
            if address is None:
                raise MistakeError(f"{first} ({network}) has no free address for {name}", "networks", first)
            nodes[name] = nodes[name].model_copy(update={"networks": {first: address}})
        return dict(networks), nodes
