"""Sysctls that move together: writing one key changes others, and that is one act."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

_PER_DEVICE = re.compile(r"(net\.ipv[46]\.(?:conf|neigh))\.([^.]+)\.(.+)")
_FOLLOWS = {
    "net.ipv4.conf.all.forwarding": "net.ipv4.ip_forward",
    "net.ipv4.conf.all.accept_redirects": "net.ipv4.ip_forward",
    "net.nf_conntrack_max": "net.netfilter.nf_conntrack_max",
    "vm.dirty_ratio": "vm.dirty_bytes",
    "vm.dirty_background_ratio": "vm.dirty_background_bytes",
    "vm.overcommit_ratio": "vm.overcommit_kbytes",
    "vm.nr_hugepages_mempolicy": "vm.nr_hugepages",
    "net.ipv4.tcp_allowed_congestion_control": "net.ipv4.tcp_congestion_control",
    "kernel.perf_cpu_time_max_percent": "kernel.perf_event_max_sample_rate",
}


def grouped(keys: Iterable[str], stands_alone: Callable[[str], bool] = lambda _: False) -> dict[str, list[str]]:
    """Map each leading key to its group, itself included."""
    present = dict.fromkeys(keys)

    def leader(key: str) -> str:
        candidates = [_FOLLOWS.get(key, "")]
        if found := _PER_DEVICE.fullmatch(key):
            base, device, name = found.groups()
            candidates += [
                f"{base}.{wider}.{name}" for wider in ("all", "default")[: {"all": 0, "default": 1}.get(device, 2)]
            ]
            if name.endswith(("_time_ms", "_time")):
                candidates.append(f"{key}_ms")
        above = next((candidate for candidate in candidates if candidate in present), None)
        return key if above is None or (key in _FOLLOWS and stands_alone(key)) else leader(above)

    groups: dict[str, list[str]] = {}
    for key in present:
        groups.setdefault(leader(key), []).append(key)
    return groups
