"""InfraSet's machines and networks as ours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Network
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from .._model.errors import InputError
from .._model.topology import MAX_NODES
from .._model.userfile import unknown
from . import images
from .draft import Draft
from .source import Foreign

_OUR_RANGES = (IPv4Network("10.10.0.0/16"), IPv4Network("172.29.0.0/16"), IPv4Network("192.168.0.0/16"))


def _counted(entry: Any) -> Any:
    if not isinstance(entry, str):
        return entry
    found = re.fullmatch(r"(\S+)\s+[xX](\d{1,9})", entry.strip())
    return {"image": found[1], "count": found[2]} if found else {"image": entry}


class _Machines(Foreign):
    image: str
    count: int = Field(default=1, ge=1, le=MAX_NODES)


class _Network(Foreign):
    name: str
    cidr: IPv4Network | None = None
    dhcp: bool = True
    egress: bool = False


class _Nic(Foreign):
    net: str


class Cluster(Foreign):
    cluster: list[Annotated[_Machines, BeforeValidator(_counted)]] = Field(min_length=1, max_length=MAX_NODES)
    networks: list[_Network] = Field(default_factory=list, max_length=64)
    nics: dict[str, list[_Nic]] = Field(default_factory=dict)


def add_nodes(draft: Draft, cluster: Cluster, file: Path) -> None:
    networks = {it.name: it for it in cluster.networks or [_Network(name="lan")]}
    names = _our_names(draft, networks)
    subnets = _subnets(draft, networks, file)
    draft.settings["networks"] = {names[name]: str(subnet) for name, subnet in subnets.items()}
    # The lowest addresses are left free, since instructions give them to gateways.
    free = {name: islice(it.hosts(), 10 if it.prefixlen <= 26 else 0, None) for name, it in subnets.items()}
    machines = [entry.image for entry in cluster.cluster for _ in range(entry.count)]
    nodes = {f"node{number}": image for number, image in enumerate(machines, 1)}
    for node in cluster.nics.keys() - nodes.keys():
        raise InputError(f"{file}: nics: {unknown('node', node, nodes)}")
    for node, image in nodes.items():
        joined = [nic.net for nic in cluster.nics.get(node, ())] or [next(iter(networks))]
        for name in set(joined) - networks.keys():
            raise InputError(f"{file}: nics.{node}: {unknown('network', name, networks)}")
        if len(set(joined)) < len(joined):
            draft.missing.append(f"{node} has only one interface on each network. Give the others a network each.")
        # Our own management interface comes first. With theirs last, those between keep their numbers.
        if len(joined) > 1 and networks[joined[0]].egress:
            draft.notes.append(f"{joined[0]} is each node's last interface, since the first is the lab's own.")
            joined = [*joined[1:], joined[0]]
        elif cluster.networks:
            draft.notes.append("The task's networks start at a node's second interface. The first is the lab's own.")
        addresses = {names[name]: str(next(free[name], "")) if networks[name].dhcp else None for name in joined}
        if "" in addresses.values():
            raise InputError(f"{file}: a network has no address left for {node}.")
        images.add_node(draft, node, "infraset", image)["networks"] = addresses
    draft.note_all("Fixed addresses take the place of DHCP on", (it.name for it in cluster.networks if it.dhcp))
    draft.note_all("No gateway leads out of", (it.name for it in cluster.networks if it.egress))


def _our_names(draft: Draft, networks: dict[str, _Network]) -> dict[str, str]:
    names = {}
    for number, name in enumerate(networks, 1):
        names[name] = name
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,14}", name):
            stem = re.sub(r"^[^a-z]+|[^a-z0-9_-]", "", name.lower())[:12] or "net"
            names[name] = next(
                it for n in range(number, 200) if (it := f"{stem}{n}") not in {*networks, *names.values()}
            )
            draft.notes.append(f"The network {name} is called {names[name]}, to fit the rule for names.")
    return names


def _subnets(draft: Draft, networks: dict[str, _Network], file: Path) -> dict[str, IPv4Network]:
    """Those that we choose keep clear of every address in the instruction."""
    mentioned = list(dict.fromkeys(_mentioned(draft.instruction)))[:200]
    taken = [*(it for it in mentioned if it.prefixlen >= 16), *(it.cidr for it in networks.values() if it.cidr)]
    free = (it for ours in _OUR_RANGES for it in ours.subnets(new_prefix=24) if not any(map(it.overlaps, taken)))
    try:
        subnets = {name: network.cidr or next(free) for name, network in networks.items()}
    except StopIteration:
        raise InputError(f"{file}: no private range is left for a network. Give each a cidr.") from None
    chosen = [f"{name} ({subnets[name]})" for name, it in networks.items() if not it.cidr]
    # Otherwise the instruction's ranges are for the networks that the agent addresses.
    if chosen and all(it.dhcp for it in networks.values()):
        ranges = (str(it) for it in mentioned if it.prefixlen < 32 and it not in subnets.values())
        draft.note_all(f"Aftermath chose the range of {', '.join(chosen)}. Change it if it must be one of", ranges)
    return subnets


def _mentioned(text: str) -> Iterator[IPv4Network]:
    for found in re.findall(r"\b\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?)?\b", text):
        with suppress(ValueError):
            yield IPv4Network(found, strict=False)
