"""Deciding how closely to look at each file that has changed, within the limits."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from ..._analysis import places
from ..._model.snapshot import File
from ..._model.state import FIRST_PERSON_UID
from ..._model.tree import basename, name_bytes

MIB = 1 << 20
MAX_WHOLE = 1 * MIB
"""A larger file is searched on the node, unless it is an archive."""
MAX_SEARCHED = 256 * MIB
MAX_HASHED = 64 * MIB
READ_BUDGET = 512 * MIB
BASELINE_READ_BUDGET = 64 * MIB
HASH_BUDGET = 4096 * MIB
MAX_LARGE_FILES = 200
TAR_OVERHEAD = 1024
_MAX_PATH = 4095
_DYNAMIC_UIDS = range(61184, 65520)
_SERVICE_DATA = ("/var/lib/", "/var/cache/", "/var/spool/", "/run/")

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
    r"|/boot/init(?:rd|ramfs)[^/]*"
    r"|/var/db/pkg/.*\.sqlite|/var/db/rrd/[^/]+\.rrd|/var/cache/pkg/[^/]+\.pkg"
)


@dataclass
class Plan:
    read: list[str] = field(default_factory=list)
    large: dict[str, int] = field(default_factory=dict)
    """Path, to the number of bytes at its start that were there before."""
    stores: set[str] = field(default_factory=set)
    """Large files that are a service's own data or its rotated log. They are searched only if they are text."""
    hash: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """Path, to the reason."""


def is_bulk(path: str) -> bool:
    return bool(_BULK.fullmatch(path))


def appended_to(path: str, file: File, earlier: File | None) -> int:
    """How much of a log or history is old. Secrets in that part are not the agent's."""
    grew = earlier and earlier.inode == file.inode and earlier.size <= file.size and not file.details.rewritten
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


def plan_changes(
    fresh: Mapping[str, File], pristine: Container[str], known: Mapping[str, File], held: Container[str]
) -> Plan:
    """`held` are the files that services had open at the baseline."""
    large = {path: file for path, file in fresh.items() if file.size > MAX_WHOLE}
    logs = {basename(path) for path in known if places.is_log(path)} if any(map(places.is_packed, large)) else set()
    plan = Plan(stores={path for path, file in large.items() if _is_store(path, file, logs, held)})
    read_left = READ_BUDGET
    for path, file in sorted(_by_priority(fresh), key=lambda item: item[0] in plan.stores):
        earlier = known.get(path)
        if path in pristine and not places.is_configuration(path):
            continue
        if len(name_bytes(path)) > _MAX_PATH:
            plan.unread[path] = "its path is too long to be opened"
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
        if path in plan.stores and places.is_packed(path):
            continue
        if file.size - old > MAX_SEARCHED:
            plan.unread[path] = f"it is larger than {MAX_SEARCHED // MIB} MiB"
        elif len(plan.large) >= MAX_LARGE_FILES:
            plan.unread[path] = f"more than {MAX_LARGE_FILES} large files changed"
        else:
            plan.large[path] = old
    return plan


def _is_store(path: str, file: File, logs: set[str], held: Container[str]) -> bool:
    if places.is_archive(path) or places.is_dump(path):
        return False
    if places.is_packed(path):
        return not logs.isdisjoint(places.rotated_from(path))
    is_services = 0 < file.uid < FIRST_PERSON_UID or file.uid in _DYNAMIC_UIDS
    return path in held or (is_services and path.startswith(_SERVICE_DATA) and not places.original_of(path))


def plan_configuration(fresh: Mapping[str, File]) -> Plan:
    wanted = _by_priority({path: file for path, file in fresh.items() if places.is_configuration(path)})
    return Plan(read=[path for path, file in wanted if file.size <= MAX_WHOLE])


def _by_priority(fresh: Mapping[str, File]) -> list[tuple[str, File]]:
    regular = [item for item in fresh.items() if item[1].type == "f" and item[1].size and not is_bulk(item[0])]
    return sorted(regular, key=lambda item: (not places.is_configuration(item[0]), item[1].size))
