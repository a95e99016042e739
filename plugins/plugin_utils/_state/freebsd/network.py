"""Links and addresses from ifconfig, and routes from netstat, spelt as on Linux."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.state import State
from ..probe import Look, Probe
from ..session import CouldNotLookError

Entries = Iterator[tuple[str, str]]

_SCRIPT = "ask links ifconfig -a\nask routes netstat -rWn\nask leases lines /var/db/dhclient.leases.*"
_INTERFACE = re.compile(r"(?m)^(\S+): flags=\w+<([^>]*)>.*? mtu (\d+).*\n((?:[ \t].*\n?)*)")
_ADDRESS = re.compile(r"(?m)^\s+inet6? (\S+)(?: --> \S+)?(?: netmask 0x(\w+)| prefixlen (\d+))?(.*)")


def _parse(look: Look, state: State) -> None:
    leases = look.answers.text("leases")
    leased = set(re.findall(r"(?:fixed-address|option routers) ([\d.]+)", leases))
    state.network.update(interfaces(look.answers.text("links"), leased))
    if not state.network:
        raise CouldNotLookError("ifconfig listed no interface")
    state.network.update(routes(look.answers.text("routes"), leased))


def interfaces(text: str, leased: set[str]) -> Entries:
    for device, flags, mtu, body in _INTERFACE.findall(text):
        words = ["up" if "UP" in flags.split(",") else "down", f"mtu {mtu}"]
        words += [f"vlan {tag}" for tag in re.findall(r"\bvlan: (\d+)", body)]
        words += [f"member {name}" for name in sorted(re.findall(r"(?:member|laggport): (\S+)", body))]
        yield f"link {device}", " ".join(words)
        for address, mask, length, rest in _ADDRESS.findall(body):
            if not address.startswith("fe80:") and "autoconf" not in rest:
                prefix = f"/{int(mask, 16).bit_count()}" if mask else f"/{length}" if length else ""
                yield f"address {address}{prefix} dev {device}", "dynamic" if address in leased else ""


def routes(text: str, leased: set[str]) -> Entries:
    """Only those through a gateway, static ones and black holes. The rest follow from addresses."""
    if "Destination" not in text:
        raise CouldNotLookError("netstat printed no table")
    for target, gateway, flags, rest in re.findall(r"(?m)^(\S+) +(\S+) +(U\w*) +(.*)$", text):
        device = next((word for word in rest.split() if not word.isdigit()), "")
        is_own = device == "lo0" and ("H" in flags or target.startswith(("::", "fe80:", "ff02:"))) and "B" not in flags
        if is_own or not set(flags) & set("GSB") or set(flags) & set("DM"):
            continue
        way = f"blackhole {target}" if "B" in flags else f"{target} via {gateway}" if "G" in flags else target
        learnt = "dhcp" if target == "default" and gateway in leased else "zebra" if "1" in flags else ""
        yield f"route {way} dev {device}", learnt


PROBE = Probe(("network",), _parse, _SCRIPT)
