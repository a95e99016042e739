"""Deciding how closely to look at each file that has changed, within the limits."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from ..._analysis import places
from ..._model.snapshot import File

MIB = 1 << 20
MAX_WHOLE = 1 * MIB
"""A larger file is searched on the node, and only if it is text."""
MAX_SEARCHED = 256 * MIB
MAX_HASHED = 64 * MIB
READ_BUDGET = 512 * MIB
BASELINE_READ_BUDGET = 64 * MIB
HASH_BUDGET = 4096 * MIB
MAX_LARGE_FILES = 200
TAR_OVERHEAD = 1024

# Bulky and written by one program in a form of its own. The journal is read through journalctl.
_BULK = re.compile(
    r"/var/lib/apt/lists/[^/]+_(?:Packages|Sources|Translation-\w+|InRelease|Release)(?:\.\w+)?"
    r"|/var/cache/apt/(?:archives/[^/]+\.deb|(?:src)?pkgcache\.bin)"
    r"|/var/lib/dpkg/(?:info/[^/]+\.(?:list|md5sums|symbols|shlibs|templates)|status(?:-old)?|available)"
    r"|/var/cache/(?:debconf/templates\.dat(?:-old)?|man/.*index\.db|ldconfig/aux-cache)"
    r"|/(?:var|run)/log/journal/\w+/[^/]+\.journal~?|/var/log/(?:lastlog|faillog|[wb]tmp)"
    r"|/run/udev/data/[+bcn][^/]*[:\d][^/]*|/usr/lib/.*/__pycache__/[^/]+\.pyc"
    r"|/(?:var/lib|usr/lib/sysimage)/rpm/[^/]+|/var/cache/(?:dnf|yum)/.*\.(?:rpm|solvx?|sqlite|gz|xz|zck|zst)"
    r"|/var/lib/(?:docker|containers/storage)/(?:overlay2?|vfs|btrfs)/.*|/var/lib/containerd/.*"
    r"|/var/db/pkg/.*\.sqlite|/var/db/rrd/[^/]+\.rrd|/var/cache/pkg/[^/]+\.pkg"
)


@dataclass
class Plan:
    read: list[str] = field(default_factory=list)
    large: dict[str, int] = field(default_factory=dict)
    """Path, to the number of bytes at its start that were there before."""
    hash: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """Path, to the reason."""


def appended_to(path: str, file: File, earlier: File | None) -> int:
    """How much of a log or history is old. Secrets in that part are not the agent's."""
    grew = earlier and earlier.inode == file.inode and earlier.size <= file.size
    return earlier.size if earlier and grew and (places.is_log(path) or places.is_history(path)) else 0


def plan_baseline(fresh: Mapping[str, File], pristine: Container[str]) -> Plan:
    """Read configuration and small loose files, and hash the rest, so that a later change can be told from a touch."""
    plan = Plan()
    read_left, hash_left = BASELINE_READ_BUDGET, HASH_BUDGET
    for path, file in _by_priority(fresh):
        wanted = places.is_configuration(path) or not (path in pristine or places.is_log(path))
        if wanted and file.size <= MAX_WHOLE and (read_left := read_left - file.size - TAR_OVERHEAD) >= 0:
            plan.read.append(path)
        elif file.size <= MAX_HASHED and (hash_left := hash_left - file.size) >= 0:
            plan.hash.append(path)
    return plan


def plan_changes(fresh: Mapping[str, File], pristine: Container[str], known: Mapping[str, File]) -> Plan:
    plan = Plan()
    read_left = READ_BUDGET
    for path, file in _by_priority(fresh):
        earlier = known.get(path)
        if path in pristine and not places.is_configuration(path):
            continue
        if file.size <= MAX_WHOLE:
            if (read_left := read_left - file.size - TAR_OVERHEAD) >= 0:
                plan.read.append(path)
            else:
                plan.unread[path] = f"more than {READ_BUDGET // MIB} MiB of small files changed"
            continue
        if earlier and earlier.digest and earlier.size == file.size:
            plan.hash.append(path)
        old = appended_to(path, file, earlier)
        if file.size - old > MAX_SEARCHED:
            plan.unread[path] = f"it is larger than {MAX_SEARCHED // MIB} MiB"
        elif len(plan.large) >= MAX_LARGE_FILES:
            plan.unread[path] = f"more than {MAX_LARGE_FILES} large files changed"
        else:
            plan.large[path] = old
    return plan


def plan_configuration(fresh: Mapping[str, File]) -> Plan:
    wanted = _by_priority({path: file for path, file in fresh.items() if places.is_configuration(path)})
    return Plan(read=[path for path, file in wanted if file.size <= MAX_WHOLE])


def _by_priority(fresh: Mapping[str, File]) -> list[tuple[str, File]]:
    regular = [item for item in fresh.items() if item[1].type == "f" and item[1].size and not _BULK.fullmatch(item[0])]
    return sorted(regular, key=lambda item: (not places.is_configuration(item[0]), item[1].size))
