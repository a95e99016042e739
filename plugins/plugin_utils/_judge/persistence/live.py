"""A snapshot's live state in the form in which it is compared across a reboot: per kind, subject to value."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ..._model.snapshot import Snapshot
from ..._model.state import Chain
from ..network import LEARNT

Values = dict[str, str]


def firewall_entries(chains: Mapping[str, Chain]) -> Values:
    """`family table chain: rule`. Chains that accept everything do not differ from none."""
    entries = {f"{key}: {rule}": "loaded" for key, chain in chains.items() for rule in chain.rules}
    return entries | {f"{key}: policy drop": "loaded" for key, chain in chains.items() if chain.policy == "drop"}


def _services(snapshot: Snapshot) -> Values:
    """One-shot units are judged by their effects, and on-demand ones by what starts them."""
    return {
        name: "running"
        for name, unit in snapshot.state.services.items()
        if unit.state == "running"
        and not unit.oneshot
        and (unit.enabled or not unit.on_demand or "@" in name)
        and not name.endswith((".mount", ".swap"))
    }


LIVE: dict[str, Callable[[Snapshot], Values]] = {
    "services": _services,
    "containers": lambda it: {name: "running" for name, container in it.state.containers.items() if container.running},
    "listeners": lambda it: {
        port: "open" if listener.public else "open on loopback"
        for port, listener in it.state.listeners.items()
        if not listener.ephemeral or (port.startswith("udp/51") and not listener.processes)
    },
    "firewall": lambda it: firewall_entries(it.state.firewall),
    "sysctls": lambda it: it.state.sysctls,
    "network": lambda it: {
        key: value if key.startswith(("link ", "qdisc ")) else "present"
        for key, value in it.state.network.items()
        if value not in LEARNT
    },
    "modules": lambda it: dict.fromkeys(it.state.modules, "loaded"),
    "mounts": lambda it: {
        point: f"{mount.type} {','.join(mount.options)}".strip() for point, mount in it.state.mounts.items()
    },
    "system": lambda it: {key: value for key, value in it.state.system.items() if value},
}
