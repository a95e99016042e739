"""Kernel state that a container only looks at. Its host may change it at any time, so it is never the agent's doing."""

from __future__ import annotations

from .._model.kernel import is_namespaced
from .._model.snapshot import Snapshot
from .._model.tree import within


def is_hosts(kind: str, key: str, baseline: Snapshot, after: Snapshot) -> bool:
    """Only the baseline says whether this is a container: an agent could make a machine look like one."""
    may_change = baseline.header.container
    if may_change is None:
        return False
    if kind == "sysctls":
        return not is_namespaced(key) or (key.startswith("net.") and not may_change.network)
    if kind in ("network", "firewall"):
        return not may_change.network
    if kind == "system":
        return key not in ("hostname", "resolver")
    if kind == "mounts":
        return not may_change.mounts or _is_hosts_mount(key, baseline, after)
    return kind == "modules"


def _is_hosts_mount(point: str, baseline: Snapshot, after: Snapshot) -> bool:
    """Swap space, the kernel's own file systems, and disks that the host has passed in."""
    mount = after.state.mounts.get(point) or baseline.state.mounts.get(point)
    if within(point, "/proc") or within(point, "/sys"):
        return True
    return mount is not None and (mount.type == "swap" or mount.source.startswith("/dev/"))
