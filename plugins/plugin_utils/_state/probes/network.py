"""Links, addresses, routes, routing rules, pinned neighbours, queueing disciplines and named namespaces."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from ipaddress import ip_interface

from ..._model.state import State
from ..._model.tree import basename
from ..probe import Look, Probe
from ..session import CouldNotLookError, script_beside

Entries = Iterator[tuple[str, str]]

_VIRTUAL = (
    r"dummy|bridge|veth|vlan protocol \S+ id \d+|vxlan|bond|wireguard|tun|gre\w*|ipip|sit|vti6?|xfrm|macvlan|ipvlan|vrf"
)


def _script(look: Look) -> str:
    """If iproute2 has come since, what more it tells would look like changes."""
    as_before = 'ip() { busybox ip "$@"; }\n' if look.earlier and look.earlier.header.busybox_ip else ""
    return as_before + script_beside(__file__)


def _parse(look: Look, state: State) -> None:
    answers = look.answers
    if "links" not in answers:
        if look.header.container and not look.header.container.network:
            return  # nothing in it can change the network
        raise CouldNotLookError("ip is not installed")
    look.header.busybox_ip = "busybox_ip" in answers
    state.network.update(_links(answers.text("links")))
    state.network.update(_addresses(answers.text("addresses")))
    # BusyBox's ip does not say that the kernel made a route. Baselines that have such a route keep it.
    implied = _implied(state.network) - (look.earlier.state.network.keys() if look.earlier else set())
    state.network.update(it for it in _routes(answers.text("routes")) if it[1] or it[0] not in implied)
    # A kernel without policy routing refuses the question.
    state.network.update(_rules(answers.text("rules", ok=range(256)) + answers.text("rules6", ok=range(256))))
    state.network.update(_neighbours(answers.text("neighbours", ok=range(256))))
    state.network.update(_qdiscs(answers.text("qdiscs", ok=range(256))))
    state.network.update({f"netns {basename(path)}": "" for path in look.tree.glob("/run/netns/*")})


def _links(text: str) -> Entries:
    for name, flags, rest in re.findall(r"(?m)^\d+: ([^:@\s]+)(?:@\S+)?: <([^>]*)>(.*)$", text):
        words = ["up" if "UP" in flags.split(",") else "down", *re.findall(r" (mtu \d+|master \S+)", rest)]
        words += ["promisc"] * ("PROMISC" in flags) + re.findall(rf"\\ +({_VIRTUAL})\b", rest)[:1]
        yield f"link {name}", " ".join(words)


def _addresses(text: str) -> Entries:
    for device, address, rest in re.findall(r"(?m)^\d+: (\S+)\s+inet6? (\S+)(.*)$", text):
        # Link-local and autoconfigured IPv6 addresses follow from the link.
        if not address.startswith("fe80:") and not (":" in address and " dynamic" in rest):
            yield f"address {address} dev {device}", "dynamic" if " dynamic" in rest else ""


def _routes(text: str) -> Entries:
    for line in re.sub(r"\n\s+(?=nexthop)", " ", text).splitlines():
        protocol = re.search(r" proto (\S+)", line)
        if re.search(r" table local| proto (?:kernel|ra)\b|^(?:fe80|ff00)::| error -", line) or not line.strip():
            continue
        route = re.sub(r" (?:proto|pref|expires|nhid|scope|src) \S+| (?:linkdown|dead|onlink)\b", "", line)
        yield f"route {' '.join(route.split())}", protocol[1] if protocol else ""


def _implied(entries: Iterable[str]) -> set[str]:
    """The route that comes with each address."""
    found = set()
    for _, address, _, device in (it.split() for it in entries if it.startswith("address ") and "/" in it):
        network = ip_interface(address).network
        found.add(f"route {network} dev {device}" + " metric 256" * (network.version == 6))
    return found


def _rules(text: str) -> Entries:
    for rule in re.findall(r"(?m)^\d+:\s+(.*?)(?: proto \S+)?\s*$", text):
        if not re.fullmatch(r"from all lookup (?:local|main|default)", rule):
            yield f"rule {rule}", ""


def _neighbours(text: str) -> Entries:
    for address, device, hardware in re.findall(r"(?m)^(\S+) dev (\S+) lladdr (\S+).* PERMANENT", text):
        yield f"neighbour {address} dev {device}", hardware


def _qdiscs(text: str) -> Entries:
    for kind, handle, device, rest in re.findall(r"(?m)^qdisc (\S+) (\w+): dev (\S+) (.*)$", text):
        if handle != "0":  # the kernel's default has no handle
            yield (
                f"qdisc {kind} dev {device}",
                " ".join(re.sub(r"(?:refcnt|seed|direct_packets_stat) \d+", "", rest).split()),
            )


PROBE = Probe(("network",), _parse, _script)
