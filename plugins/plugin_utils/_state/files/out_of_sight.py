"""Places that one of two snapshots does not list. They cannot be compared, but a change in them can be noticed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..._model.snapshot import File, Header, Snapshot
from ..._model.state import FIRST_PERSON_UID
from ..._model.tree import Tree, ancestors, name_text
from ..session import Session, quoted, script_beside
from ..survey import unescape_mount_field
from .boundaries import is_containers, remote_points
from .listing import from_find

_PASSING = ("/run/", "/proc/", "/sys/", "/dev/", "/snap/")
_NFS_WRITES = re.compile(rb"(?m)^\s*(?:WRITE|CREATE|REMOVE|RENAME|SETATTR|MKDIR|RMDIR|SYMLINK|LINK|MKNOD): (\d+)")


def not_in_earlier(header: Header, tree: Tree, earlier: Snapshot) -> Iterator[tuple[str, bool]]:
    """Folders that were there and were passed over, and whether anything in each has changed since."""
    old_tree = Tree(earlier.files)
    for folder in sorted(set(header.entered) - set(earlier.header.entered)):
        old, new = earlier.files.get(folder), tree.files.get(folder)
        # A mount inside a remote one had no entry.
        same = old.inode == new.inode if old and new else folder in earlier.state.mounts
        if same and new and not (old_tree.below(folder) and _has_own_entries(old_tree, folder, earlier)):
            paths = (folder, *tree.below(folder))
            yield folder, any(tree.files[path].ctime >= earlier.header.clock for path in paths)


def _has_own_entries(tree: Tree, folder: str, snapshot: Snapshot) -> bool:
    mounts = snapshot.state.mounts
    return any("/" not in path[len(folder) + 1 :] and path not in mounts for path in tree.below(folder))


def count_remote_writes(session: Session, header: Header) -> dict[str, int]:
    if not any(mount.type in ("nfs", "nfs4") for mount in header.state.mounts.values()):
        return {}
    text = session.run("ask counts cat /proc/self/mountstats")["counts"].output
    parts = re.split(rb"(?m)^device \S+ mounted on (\S+) with fstype .*$", text)
    return {
        unescape_mount_field(point): sum(map(int, counts))
        for point, rest in zip(parts[1::2], parts[2::2], strict=True)
        if (counts := _NFS_WRITES.findall(rest))
    }


def remote_changes(session: Session, header: Header, earlier: Header) -> dict[str, str]:
    """Each remote mount that the node may have written to, with the reason to think so."""

    def is_quiet(point: str) -> bool:
        count = header.remote_writes.get(point)
        return header.boot_id == earlier.boot_id and count is not None and count == earlier.remote_writes.get(point)

    mounts = header.state.mounts
    points = [
        point
        for point in remote_points(mounts)
        if (point in earlier.state.mounts or header.remote_writes.get(point))
        and "ro" not in mounts[point].options
        and not (point in header.unlisted or point.startswith("/run/user/") or is_containers(point) or is_quiet(point))
    ]
    if not points:
        return {}
    since = f"{earlier.clock:.3f} {int(header.clock - earlier.clock) // 60 + 1}"
    asks = (f"ask {number} first_change {quoted(point)} {since}" for number, point in enumerate(points))
    found = {}
    for point, answer in zip(points, session.run("\n".join([script_beside(__file__), *asks])).values(), strict=True):
        if answer.output:
            found[point] = f"{name_text(answer.output.splitlines()[0])} has changed"
        elif answer.status:
            found[point] = f"a search for changes failed ({answer.failure})"
    return found


def covered_changes(session: Session, header: Header, files: Mapping[str, File], earlier: Snapshot) -> dict[str, str]:
    """Each new mount that hides a change, with an example."""
    before = earlier.state.mounts
    new = {point for point in header.state.mounts if point not in before and point in files}
    points = [
        point
        for point in sorted(new)
        if files[point].type == "d"
        and not (point.startswith(_PASSING) or is_containers(point))
        and not any(above in new or (above in before and before[above].type == "autofs") for above in ancestors(point))
    ]
    if not points:
        return {}
    asks = (f"ask {number} beneath {quoted(point)}" for number, point in enumerate(points))
    old_tree, found = Tree(earlier.files), {}
    for point, answer in zip(points, session.run("\n".join([script_beside(__file__), *asks])).values(), strict=True):
        old = {path: earlier.files[path] for path in old_tree.below(point) if _is_persons(earlier.files[path])}
        hidden = {path: file for path, file in from_find(answer.output) if _is_persons(file)}
        if answer.status:
            if old:
                found[point] = f"the mount hides files, and looking beneath it failed ({answer.failure})"
        elif made := [path for path, file in hidden.items() if not _is_listed(path, file, old, files)]:
            found[point] = f"the mount hides files that are new or have changed, such as {min(made)}"
        elif gone := [path for path in old if path not in hidden and path not in files]:
            found[point] = f"files are gone from beneath the mount, such as {min(gone)}"
    return found


def _is_listed(path: str, file: File, *listings: Mapping[str, File]) -> bool:
    """A folder that is mounted on itself, for the sake of options, hides nothing."""
    return any(path in files and files[path].stamp == file.stamp for files in listings)


def _is_persons(file: File) -> bool:
    """A service goes on writing its own files until the moment that they are moved."""
    return file.type in "fl" and not 0 < file.uid < FIRST_PERSON_UID
