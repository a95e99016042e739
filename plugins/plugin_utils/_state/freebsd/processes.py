"""Processes from ps, and listeners from sockstat. Without /proc, the files that a process holds open are not known."""

from __future__ import annotations

import calendar
import ipaddress
import re
import time
from collections import defaultdict

from ..._model.state import Listener, Process, State
from ..probe import Look, Probe
from ..session import CouldNotLookError

_SCRIPT = """tell observer $$
ask ps env TZ=UTC0 ps -axww -o pid= -o ppid= -o uid= -o state= -o lstart= -o ucomm= -o args=
ask programs limit 60 procstat -a -b"""
_PROCESS = re.compile(r"(?m)^ *(\d+) +(\d+) +(\d+) +([^Z\s]\S*) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(\S+) +(.*)$")
_SOCKET = re.compile(r"(?m)^\S+ .*?(\d+|\?+) +(?:\d+|\?+) +(tcp|udp)(4|6|46) +(\S+):(\d+) +\*:\*")
_FIRST_EPHEMERAL = 49152


def _parse(look: Look, state: State) -> None:
    rows = {int(row[0]): row[1:] for row in _PROCESS.findall(look.answers.text("ps"))}
    observer = int(look.answers.text("observer"))
    if observer not in rows:
        raise CouldNotLookError("ps does not show the probe's own process")
    # procstat fails for a process that has ended meanwhile.
    programs = dict(re.findall(r"(?m)^ *(\d+) .*? (/.*)$", look.answers["programs"].text))
    known = (
        {(it.pid, it.parent, it.name): key for key, it in look.earlier.state.processes.items()} if look.earlier else {}
    )

    def lineage(pid: int) -> list[int]:
        chain: list[int] = []
        while pid in rows and pid not in chain:
            chain.append(pid)
            pid = int(rows[pid][0])
        return chain

    same_boot = look.earlier and look.earlier.header.boot_id == look.header.boot_id
    for pid, (parent, uid, _, start, name, command) in rows.items():
        if (parent == "0" and pid != 1) or observer in lineage(pid):  # the kernel's own, and the probes
            continue
        started = calendar.timegm(time.strptime(start, "%a %b %d %H:%M:%S %Y"))
        # A step of the clock moves every start time.
        key = (same_boot and known.get((pid, int(parent), name))) or f"{pid}@{started}"
        secrets = look.marker.secrets_in(command, "process.log")
        state.processes[key] = Process(
            pid=pid,
            parent=int(parent),
            name=name,
            command=look.marker.redact_command(command.strip()),
            uid=int(uid),
            started=started,
            program=programs.get(str(pid)),
            secrets=secrets,
            observer=pid in lineage(observer),
        )


def _parse_listeners(look: Look, state: State) -> None:
    text = look.answers.text("sockets")
    if "PROTO" not in text:
        raise CouldNotLookError("sockstat printed no table")
    keys = {str(process.pid): key for key, process in state.processes.items()}
    sockets = defaultdict(list)
    for pid, protocol, family, address, port in _SOCKET.findall(text):
        anywhere = "0.0.0.0" if family == "4" else "::"
        bound = anywhere if address == "*" else address.strip("[]").partition("%")[0]
        sockets[protocol, int(port)].append((ipaddress.ip_address(bound), keys.get(pid)))
    for (protocol, number), holders in sorted(sockets.items()):
        state.listeners[f"{protocol}/{number}"] = Listener(
            addresses=tuple(sorted({str(address) for address, _ in holders})),
            public=not all(address.is_loopback for address, _ in holders),
            ephemeral=number >= _FIRST_EPHEMERAL,
            processes=tuple(sorted({key for _, key in holders if key})),
        )


PROBE = Probe(("processes",), _parse, _SCRIPT)
LISTENERS = Probe(("listeners",), _parse_listeners, "ask sockets limit 60 sockstat -46lw")
