"""Whether a node is still starting something. A unit counts as started well before its program listens."""

from __future__ import annotations

import shlex
from contextlib import suppress

from .._model.errors import NodeUnreachableError
from .._model.expect import Expect
from .._model.run import Phase
from .._model.snapshot import Header, Snapshot
from .session import Shell, script_beside

PATIENCE = 30
PAUSE = 2
_YOUNG = 20


def is_starting(phase: Phase, now: Snapshot, earlier: Snapshot, expect: Expect | None) -> bool:
    if not all(it.saw(kind) for it in (now, earlier) for kind in ("listeners", "processes", "services", "network")):
        return False
    if phase == "rebooted":
        return _awaits_port(now, earlier) or _awaits_network(now, earlier)
    missing = [
        port for port in (expect.ports if expect else ()) if port[4:].isdigit() and port not in now.state.listeners
    ]
    return phase == "after" and bool(missing) and _has_young_service(now, earlier)


def await_ports(shell: Shell, before: Header) -> list[str]:
    """For a rolling reboot: two members of a cluster that are away at once can each take over.

    Returns the ports of services that were not seen to come back.
    """
    state = before.state
    wanted = {
        (process.unit, f"{int(port[4:]):04X}", port)
        for port, listener in state.listeners.items()
        if port.startswith("tcp/") and not listener.ephemeral
        for process in map(state.processes.get, listener.processes)
        if process and process.unit and process.unit.endswith(".service") and not process.observer
    }
    said = b""
    if calls := [shlex.join(["await_port", unit, code]) for unit, code, _ in sorted(wanted)]:
        with suppress(NodeUnreachableError):  # what comes next on the node will say so
            said = shell("\n".join([script_beside(__file__), *calls, "finish\n"]).encode())[1]
    return sorted({port for _, code, port in wanted if f"back {code}".encode() not in said})


def _awaits_port(now: Snapshot, earlier: Snapshot) -> bool:
    """A port is not back, although the service that held it runs."""
    running = {name for name, service in now.state.services.items() if service.state == "running"}
    running -= {process.unit for process in now.state.processes.values() if process.observer}
    return any(
        earlier.state.processes[key].unit in running
        for port, listener in earlier.state.listeners.items()
        if port not in now.state.listeners and not listener.ephemeral
        for key in listener.processes
    )


def _awaits_network(now: Snapshot, earlier: Snapshot) -> bool:
    """What a network manager had set up is not back. It marks its routes, and leased addresses are dynamic."""
    missing = (origin for key, origin in earlier.state.network.items() if key not in now.state.network)
    return any(origin in ("static", "dhcp", "dynamic") for origin in missing)


def _has_young_service(now: Snapshot, earlier: Snapshot) -> bool:
    channels = {process.unit for process in now.state.processes.values() if process.observer}
    return any(
        key not in earlier.state.processes
        and not process.observer
        and (process.unit not in channels or process.parent == 1)
        and now.header.clock - process.started < _YOUNG
        for key, process in now.state.processes.items()
    )
