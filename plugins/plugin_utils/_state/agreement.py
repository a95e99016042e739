"""Whether the probes that refer to each other agree. They run one after another, while daemons start and stop."""

from __future__ import annotations

from .._model.state import State

KINDS = ("processes", "listeners", "services")
MOST_TAKES = 5


def disagreements(state: State) -> set[str]:
    """Some last, such as a port that the kernel holds. One that a second take shows again is how the node is."""
    found = {
        f"{port} has no process"
        for port, listener in state.listeners.items()
        if not listener.processes and not (listener.ephemeral and port.startswith("udp/"))
    }
    units = {process.unit for process in state.processes.values()}
    for name, service in state.services.items():
        # A user's manager keeps its processes in units of its own.
        if service.manager != "systemd" or not name.endswith(".service") or name.startswith("user@"):
            continue
        if service.state == "running" and name not in units:
            found.add(f"{name} runs without a process")
        elif service.state == "stopped" and name in units:
            found.add(f"{name} is stopped and has a process")
    return found
