"""Which of the kernel's state a container has to itself."""

from __future__ import annotations

from .expect import matches
from .stored import Record

_NAMESPACED_SYSCTLS = ("net.*", "fs.mqueue.*", "kernel.shm*", "kernel.msg*", "kernel.sem", "kernel.domainname")
# Under `net`, and yet one for the whole kernel.
_SHARED_SYSCTLS = (
    "net.core.?mem_*",
    "net.core.netdev_*",
    "net.core.bpf_*",
    "net.core.default_qdisc",
    "net.ipv4.???_mem",
    "net.ipv?.neigh.default.*",
    "net.*nf_conntrack_max",
    "net.netfilter.nf_conntrack_buckets",
)


class Confinement(Record):
    """What root in a container is able to change, by the capabilities that it can have."""

    network: bool
    mounts: bool


def is_namespaced(sysctl: str) -> bool:
    key = sysctl.replace("/", ".")
    return matches(_NAMESPACED_SYSCTLS, key) and not matches(_SHARED_SYSCTLS, key)
