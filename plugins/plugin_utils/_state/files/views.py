"""Second views: places that show again what the listing already has under a mount point.

The upper folder of an overlay holds every file that was written to the overlay, and the file behind a loop device
holds the file system that is mounted from it.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._model.snapshot import Details, File
from ..._model.tree import Tree, name_text, parent, within
from ..session import Session, batches
from ..survey import unescape_mount_field
from .listing import Listing

_STALE = Details(unread="it was changed beneath its overlay, which does not show that yet")
_BACKING = re.compile(rb"(loop\d+)/loop/backing_file:(/.*)")
_WITHOUT_LINKS = re.compile(rb"(?m)^ *(\d+) -\S+ +0 ")


class Row(NamedTuple):
    """A line of `mountinfo`."""

    device: str
    root: str
    point: str
    type: str
    source: str
    options: dict[str, str]


@dataclass
class Views:
    second: dict[str, str] = field(default_factory=dict)
    """Each folder or file, to the mount point that is its first view."""
    stale: dict[str, File] = field(default_factory=dict)
    """What an overlay will show at these paths, once it has forgotten what it showed before."""
    overlays: list[str] = field(default_factory=list)

    def holds(self, path: str) -> bool:
        return any(within(path, view) for view in self.second)


def find_views(listing: Listing, clock: float) -> Views:
    """`clock` is from before the walk."""
    table, files, views = _Table(listing.mountinfo), listing.files, Views()
    backing = {name_text(name): name_text(path) for name, path in _BACKING.findall(listing.loops)}
    for row in (table.rows[point] for point in listing.walked if point in table.rows and point in files):
        loop = re.fullmatch(r"/dev/(loop\d+)(?:p\d+)?", row.source)
        if loop and "rw" in row.options and (image := backing.get(loop[1])) in files:
            views.second.update(dict.fromkeys(table.names_of(str(image)), row.point))
        elif row.type == "overlay" and (folders := _upper_and_work(table, row, files, clock)):
            upper, work = folders
            names = [name for it in (upper, f"{work}/work", f"{work}/index") for name in table.names_of(it)]
            names += table.binds_below(upper, row.point)
            views.second.update((name, row.point) for name in names if name in files and not within(row.point, name))
            views.stale.update(_replaced(table, row.point, upper, files, clock))
            views.overlays.append(row.point)
    return views


class _Table:
    def __init__(self, mountinfo: bytes) -> None:
        self.rows = {row.point: row for row in map(_row, filter(None, mountinfo.split(b"\n")))}

    def serving(self, path: str) -> Row | None:
        while path not in self.rows and path != "/":
            path = parent(path)
        return self.rows.get(path)

    def names_of(self, path: str) -> Iterator[str]:
        """Every path that leads to the same file, through any mount of its file system."""
        if own := self.serving(path):
            inner = _moved(path, own.point, own.root)
            for row in self.rows.values():
                if row.device == own.device and within(inner, row.root):
                    name = _moved(inner, row.root, row.point)
                    if self.serving(name) is row:
                        yield name

    def binds_below(self, upper: str, overlay: str) -> Iterator[str]:
        """Where a part of the upper folder is mounted, if the overlay shows that part too."""
        if own := self.serving(upper):
            inner = _moved(upper, own.point, own.root)
            for row in self.rows.values():
                is_part = row.device == own.device and within(row.root, inner)
                if is_part and self.serving(_moved(row.root, inner, overlay)) is self.rows[overlay]:
                    yield row.point

    def guesses(self, typed: str) -> Iterator[str]:
        """An overlay keeps its folders' paths as they were typed, often in an initial RAM disk that is gone."""
        parts = posixpath.normpath(typed).strip("/").split("/")
        for start in range(len(parts)):
            tail = "/" + "/".join(parts[start:])
            yield tail
            yield from (_moved(tail, row.root, row.point) for row in self.rows.values() if within(tail, row.root))


def _row(line: bytes) -> Row:
    mount, _, filesystem = line.partition(b" - ")
    device, root, point = map(unescape_mount_field, mount.split(b" ")[2:5])
    kind, source, shared = filesystem.split(b" ")[:3]
    options = {name: value for name, _, value in (unescape_mount_field(it).partition("=") for it in shared.split(b","))}
    return Row(device, root, point, name_text(kind), unescape_mount_field(source), options)


def _moved(path: str, old: str, new: str) -> str:
    return posixpath.normpath(posixpath.join(new, path[len(old) :].lstrip("/")))


def _upper_and_work(table: _Table, overlay: Row, files: Mapping[str, File], clock: float) -> tuple[str, str] | None:
    """The overlay's own root is its upper folder, and so has the same ctime. The kernel puts `work` in the other."""
    upper, work = overlay.options.get("upperdir"), overlay.options.get("workdir")
    if not (upper and work):
        return None
    root, beside = files[overlay.point], posixpath.relpath(posixpath.join("/", work), posixpath.join("/", upper))
    for guess in table.guesses(upper):
        found, other = files.get(guess), posixpath.normpath(posixpath.join(guess, beside))
        is_same = found and (found.ctime == root.ctime or not _were_still(clock, found, root))
        if is_same and f"{other}/work" in files and table.serving(guess) is not overlay:
            return guess, other
    return None


def _replaced(
    table: _Table, point: str, upper: str, files: Mapping[str, File], clock: float
) -> Iterator[tuple[str, File]]:
    """An overlay goes on showing a file that another has replaced in its upper folder."""
    for path in Tree(files).below(upper):
        first, true = _moved(path, upper, point), files[path]
        shown, folder = files.get(first), files.get(parent(first))
        if true.type not in "fl" or (
            shown and (shown.type, shown.size, shown.ctime) == (true.type, true.size, true.ctime)
        ):
            continue
        is_own = table.serving(first) is table.rows[point] and table.serving(path) is table.serving(upper)
        if is_own and _were_still(clock, true, shown, folder):
            yield first, File(*true[:8], details=_STALE)


def note_unlinked(session: Session, views: Views, files: Mapping[str, File], known: Mapping[str, File]) -> None:
    """Of a file that was deleted or replaced in the upper folder, the overlay may show no more than a new ctime."""
    suspects = [
        path
        for path, file in (files.items() if views.overlays else ())
        if (old := known.get(path)) and old is not file and file.type == "f" and old.inode == file.inode
        if path not in views.stale and any(within(path, it) for it in views.overlays) and not views.holds(path)
    ]
    if asks := [f"ask {number} ls -ldni {words}" for number, words in enumerate(batches(suspects))]:
        listed = b"".join(answer.output for answer in session.run("\n".join(asks)).values())
        unlinked = set(map(int, _WITHOUT_LINKS.findall(listed)))
        views.stale.update((it, files[it]._replace(details=_STALE)) for it in suspects if files[it].inode in unlinked)


def _were_still(clock: float, *files: File | None) -> bool:
    """None of them can have changed between the walks of the two views. BusyBox lists whole seconds."""
    return all(file.ctime + file.ctime.is_integer() < clock for file in files if file)
