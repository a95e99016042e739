"""Limits that Linux works out from the memory that it finds at boot, which is a little different each time."""

from __future__ import annotations

from math import isclose

from .._model.expect import matches
from .changes import Change

RESIZED = "The kernel sizes this by its memory at each boot."

_SIZED_BY_MEMORY = (
    "fs.epoll.max_user_watches",
    "fs.fanotify.max_user_marks",
    "fs.file-max",
    "fs.inotify.max_user_watches",
    "kernel.threads-max",
    "net.ipv4.tcp_?mem",
    "net.ipv4.???_mem",
    "net.nf_conntrack_max",
    "net.netfilter.nf_conntrack_buckets",
    "net.netfilter.nf_conntrack_max",
    "net.sctp.sctp_*mem",
    "user.max_*_namespaces",
    "user.max_fanotify_marks",
    "user.max_inotify_watches",
    "vm.*_reserve_kbytes",
    "vm.min_free_kbytes",
)
# Room for a larger kernel after an upgrade. Whoever tunes one of these moves it much further.
_DRIFT = 0.05


def is_resized(key: str, change: Change[str]) -> bool:
    """Whether a boot alone explains the change of this sysctl."""
    before, after = ((value or "").split() for value in change)
    if not matches(_SIZED_BY_MEMORY, key) or len(before) != len(after):
        return False
    pairs = zip(before, after, strict=True)
    return all(
        old.isdecimal() and new.isdecimal() and isclose(int(old), int(new), rel_tol=_DRIFT) for old, new in pairs
    )
