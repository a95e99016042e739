"""Listening TCP and UDP sockets. They are read from /proc, since `ss` loads kernel modules."""

from __future__ import annotations

import ipaddress
import re
import sys
from collections import defaultdict

from ..._model.state import Listener, State
from ..probe import Look, Probe
from ..session import CouldNotLookError
from . import processes

_SOCKET = re.compile(
    r"(?m)^/proc/net/(tcp|udp)6?: *\d+: (\w+):(\w+) 0+:0000 (?:0A|07) \S+ \S+ \S+ +\d+ +\d+ (\d+)",
)


def _parse(look: Look, state: State) -> None:
    text = look.answers.text("sockets")
    limits = re.search(r"ip_local_port_range:(\d+)\s+(\d+)", text)
    if "/proc/net/tcp:" not in text:
        raise CouldNotLookError("/proc/net/tcp cannot be read")
    ephemeral = range(int(limits[1]), int(limits[2]) + 1) if limits else range(32768, 61000)
    keys = {pid: processes.key_of(pid, status) for pid, status in processes.statuses(look).items()}
    holders = defaultdict(list)
    for pid, _, target in processes.links(look):
        if keys.get(pid) in state.processes:
            holders[target].append(keys[pid])

    sockets = defaultdict(list)
    for protocol, address, port, inode in _SOCKET.findall(text):
        sockets[protocol, int(port, 16)].append((_address(address), inode))
    for (protocol, port), bound in sorted(sockets.items()):
        state.listeners[f"{protocol}/{port}"] = Listener(
            addresses=tuple(sorted({str(address) for address, _ in bound})),
            public=not all(address.is_loopback for address, _ in bound),
            ephemeral=port in ephemeral,
            processes=tuple(sorted({key for _, inode in bound for key in holders[f"socket:[{inode}]"]})),
        )


def _address(digits: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    words = (int(digits[start : start + 8], 16).to_bytes(4, sys.byteorder) for start in range(0, len(digits), 8))
    address = ipaddress.ip_address(b"".join(words))
    return getattr(address, "ipv4_mapped", None) or address


PROBE = Probe(
    ("listeners",),
    _parse,
    "ask sockets lines /proc/net/tcp /proc/net/tcp6 /proc/net/udp /proc/net/udp6"
    " /proc/sys/net/ipv4/ip_local_port_range",
)
