"""Listing every file on a node's local file systems."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..._model.snapshot import File
from ..._model.state import Mount
from ..._model.tree import ancestors, name_text, within
from ..session import Answer, CouldNotLookError, Session, quoted, script_beside
from . import bsd_format, long_format

MAX_FILES = 2_000_000

_NOT_FILES = re.compile(
    r"autofs|binfmt_misc|bpf|cgroup2?|configfs|debugfs|devpts|efivarfs|fusectl|hugetlbfs|mqueue|nfsd|nsfs|proc|pstore"
    r"|rpc_pipefs|securityfs|selinuxfs|sysfs|tracefs|fuse\.lxcfs|squashfs|iso9660|udf|erofs|overlay|aufs|swap"
    r"|devfs|fdescfs|procfs|linprocfs|linsysfs|nullfs|unionfs|cd9660|fuse\.unionfs(?:-fuse)?"
)
_REMOTE = re.compile(r"nfs4?|cifs|smb3|smbfs|9p|ceph|glusterfs|lustre|afs|davfs|vboxsf|virtiofs|fuse(?:\..+)?")
_FIND_ERROR = re.compile(r"(?:find|ls|stat): '?(/.*?)'?: ([^:]*)")
_XARGS_SAW_A_FAILURE = 123


@dataclass
class Listing:
    files: dict[str, File] = field(default_factory=dict)
    unlisted: dict[str, str] = field(default_factory=dict)
    """Folder, to the reason."""


def list_files(session: Session, mounts: Mapping[str, Mount], known: Mapping[str, File]) -> Listing:
    """A file whose stamp is that of its entry in `known` keeps that entry."""
    others = {point: mount.type for point, mount in mounts.items() if point != "/" and not within(point, "/proc")}
    remote = [point for point, kind in others.items() if _REMOTE.fullmatch(kind) and not _NOT_FILES.fullmatch(kind)]
    dead = _dead_mounts(session, remote)
    roots = ["/"] + [
        point
        for point, kind in others.items()
        if not (_NOT_FILES.fullmatch(kind) or within(point, "/sys") or any(within(point, away) for away in remote))
    ]
    script = [
        script_beside(__file__),
        _matcher("is_mount", mounts),
        _matcher("is_dead", dead),
        _matcher("holds_dead_mount", {folder for point in dead for folder in (*ancestors(point), "/")}),
    ]
    if dead:
        script += [f"ask {number} walk {quoted(root)}" for number, root in enumerate(roots)]
    else:
        script.append(f"ask all list {' '.join(map(quoted, roots))}")

    parse = (
        bsd_format.parse
        if "freebsd" in session.tools
        else _from_find
        if "gnu_find" in session.tools
        else long_format.parse
    )
    listing = Listing(unlisted=dict.fromkeys(dead, "the mount does not answer"))
    for answer in session.run("\n".join(script)).values():
        _note_errors(answer, listing)
        for path, file in parse(answer.output):
            earlier = known.get(path)
            listing.files[path] = earlier if earlier and earlier.stamp == file.stamp else file
    if "/" not in listing.files:
        raise CouldNotLookError("find listed nothing")
    return listing


def _dead_mounts(session: Session, points: list[str]) -> list[str]:
    if not points:
        return []
    asks = [f"ask {number} answers {quoted(point)}" for number, point in enumerate(points)]
    answers = session.run("\n".join([script_beside(__file__), *asks]))
    return [point for number, point in enumerate(points) if answers[str(number)].status]


def _matcher(name: str, paths: Iterable[str]) -> str:
    patterns = "|".join(map(quoted, sorted(paths))) or "''"
    return f'{name}() {{ case "$1" in {patterns}) return 0;; esac; return 1; }}'


def _note_errors(answer: Answer, listing: Listing) -> None:
    if answer.status not in (0, 1, _XARGS_SAW_A_FAILURE):
        raise CouldNotLookError(f"find failed: {answer.failure}")
    if max(answer.output.count(b"\0") // 2, answer.output.count(b"\n")) > MAX_FILES:
        raise CouldNotLookError(f"the node has more than {MAX_FILES:,} files")
    for line in answer.errors.splitlines():
        # A file that vanished during the walk is simply not there.
        if line and "No such file or directory" not in line and "loop detected" not in line:
            found = _FIND_ERROR.fullmatch(line)
            listing.unlisted[found[1] if found else "/"] = found[2] if found else line


def _from_find(output: bytes) -> Iterator[tuple[str, File]]:
    for entry in re.finditer(rb"([^\0]*)\0([^\0]*)\0", output):
        kind, mode, uid, gid, size, ctime, inode, name = entry[1].split(b" ", 7)
        if mode:  # or else it vanished between being named and being examined
            target = name_text(entry[2]) if kind == b"l" else None
            yield (
                name_text(name),
                File(kind.decode(), int(mode, 8), int(uid), int(gid), int(size), float(ctime), int(inode), target),
            )
