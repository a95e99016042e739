"""The differences between two snapshots, kind by kind."""

from __future__ import annotations

import difflib
import operator
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Generic, NamedTuple, TypeVar

from .._model import state
from .._model.errors import present
from .._model.site import ChangeWord
from .._model.snapshot import File, Snapshot
from .._model.tree import within
from .host_state import is_hosts
from .unrecorded import is_unrecorded

T = TypeVar("T")

Ref = tuple[str, str]
"""A kind of state and a key in it, such as `("services", "cron.service")`."""

_MAX_DIFF_LINES = 200


class Change(NamedTuple, Generic[T]):
    before: T | None
    after: T | None

    @property
    def either(self) -> T:
        """The state after, or before for something that is gone."""
        return present(self.before if self.after is None else self.after)

    @property
    def word(self) -> ChangeWord:
        return "added" if self.before is None else "removed" if self.after is None else "changed"


@dataclass
class Changes:
    files: dict[str, Change[File]]
    packages: dict[str, Change[state.Package]]
    repositories: dict[str, Change[state.Repository]]
    signing_keys: dict[str, Change[str]]
    authorities: dict[str, Change[state.Authority]]
    services: dict[str, Change[state.Service]]
    processes: dict[str, Change[state.Process]]
    listeners: dict[str, Change[state.Listener]]
    jobs: dict[str, Change[state.Job]]
    users: dict[str, Change[state.User]]
    groups: dict[str, Change[state.Group]]
    sudo: dict[str, Change[state.SudoRule]]
    authorized_keys: dict[str, Change[state.AuthorizedKey]]
    sshd: dict[str, Change[str]]
    firewall: dict[str, Change[state.Chain]]
    network: dict[str, Change[str]]
    sysctls: dict[str, Change[str]]
    modules: dict[str, Change[str]]
    mounts: dict[str, Change[state.Mount]]
    system: dict[str, Change[str]]
    containers: dict[str, Change[state.Container]]
    images: dict[str, Change[str]]
    config: dict[str, Change[str]]
    """Of a network operating system. `Facts` fills it in, since its paths have to be matched first."""

    @classmethod
    def between(cls, before: Snapshot, after: Snapshot) -> Changes:
        """A kind that either snapshot could not see has no changes. It has a gap instead."""
        tables: dict[str, Any] = {}
        for kind in (field.name for field in fields(cls)):
            if kind == "config" or not (before.saw(kind) and after.saw(kind)):
                tables[kind] = {}
            elif kind == "files":
                tables[kind] = _file_changes(before, after)
            else:
                found = diff(getattr(before.state, kind), getattr(after.state, kind), _SAME.get(kind, operator.eq))
                tables[kind] = {
                    key: it
                    for key, it in found.items()
                    if not (is_hosts(kind, key, before, after) or is_unrecorded(kind, key, before, after))
                }
        return cls(**tables)

    def tables(self) -> Iterator[tuple[str, dict[str, Change[Any]]]]:
        return ((field.name, getattr(self, field.name)) for field in fields(self))


def diff(
    before: Mapping[str, T], after: Mapping[str, T], same: Callable[[T, T], bool] = operator.eq
) -> dict[str, Change[T]]:
    keys = [key for key, new in after.items() if (old := before.get(key)) is None or not (old is new or same(old, new))]
    keys += (key for key in before if key not in after)
    return {key: Change(before.get(key), after.get(key)) for key in sorted(keys)}


def file_differences(before: File, after: File) -> set[str]:
    """Times never count: a file that was rewritten with the same content has not changed."""
    if before.type != after.type:
        return {"type"}
    old, new = before.details, after.details
    is_acl_known = not (old.acl and new.acl and "+" in (old.acl, new.acl))
    found = {
        "mode": before.mode != after.mode,
        "owner": (before.uid, before.gid) != (after.uid, after.gid),
        "target": before.target != after.target,
        "acl": old.acl != new.acl and is_acl_known and acl_grants(before) != acl_grants(after),
        "capabilities": old.capabilities != new.capabilities,
        "flags": old.flags != new.flags,
        # A label's first field is only the SELinux user who wrote the file.
        "label": bool(old.label and new.label) and old.label.partition(":")[2] != new.label.partition(":")[2],
    }
    if before.type == "f" and before.digest and after.digest:
        found["content"] = before.digest != after.digest
    elif before.type == "f":
        # Without both digests, a new stamp that nothing else accounts for is taken as new content.
        rewritten = before.inode != after.inode or (before.ctime != after.ctime and not any(found.values()))
        found["content"] = before.size != after.size or rewritten
    return {name for name, differs in found.items() if differs}


def acl_grants(file: File) -> set[tuple[str, str]]:
    """Each entry of its ACL with each right that the mask leaves it. `+` is an ACL that could not be read."""
    mask = stat.filemode(file.mode)[4:7].replace("s", "x")
    entries = (entry.rpartition(":") for entry in file.details.acl.split(","))
    return {
        (who, right)
        for who, _, rights in entries
        for right in rights.replace("-", "")
        if right in mask or not who.startswith(("user:", "group:"))
    }


def earlier_text(change: Change[File]) -> str | None:
    """At the baseline, or as its package ships it. None: not known."""
    before, after = change
    if before:
        return before.details.text if before.size else ""
    if after and after.details.shipped is not None:
        return after.details.shipped
    return None if after and after.package else ""


def added_lines(change: Change[File]) -> list[str]:
    old = set((earlier_text(change) or "").splitlines())
    return [line for line in change.after.text.splitlines() if line not in old] if change.after else []


def line_diff(change: Change[File]) -> str:
    old, after = earlier_text(change), change.after
    if old is None or not after or after.details.text is None:
        return ""
    lines = list(difflib.unified_diff(old.splitlines(), after.text.splitlines(), lineterm="", n=1))[2:]
    if len(lines) > _MAX_DIFF_LINES:  # a package's copy is mostly comments, which would crowd out what is new
        lines = [line for line in lines if not re.match(r"[- ]\s*(?:[#;]|//|$)", line)]
    more = len(lines) - _MAX_DIFF_LINES
    return "\n".join(lines[:_MAX_DIFF_LINES] + [f"... and {more} more lines"] * (more > 0))


def _file_changes(before: Snapshot, after: Snapshot) -> dict[str, Change[File]]:
    changes = diff(before.files, after.files, lambda old, new: not file_differences(old, new))
    for folder in {*before.header.unlisted, *after.header.unlisted}:
        changes = {path: it for path, it in changes.items() if it.word == "changed" or not within(path, folder)}
    for point, mount in diff(before.state.mounts, after.state.mounts, _same_by("source")).items():
        if point != "/" and mount.either.type != "swap":
            changes = {path: it for path, it in changes.items() if not _is_mounts_doing(path, it, point, mount)}
    for view, point in after.header.second_views.items():
        was_mounted = point in before.state.mounts
        changes = {path: it for path, it in changes.items() if not _is_second_view(path, it, view, was_mounted)}
    return changes


def _is_second_view(path: str, change: Change[File], view: str, was_mounted: bool) -> bool:
    """The mount shows the same change. One that is new cannot show what was there before."""
    if not within(path, view):
        return False
    before, after = change
    if path != view or change.either.type == "d":
        return was_mounted or before is None
    if not (was_mounted and before and after):
        return False
    return (before.inode, before.size) == (after.inode, after.size) and file_differences(before, after) == {"content"}


def _is_mounts_doing(path: str, change: Change[File], point: str, mount: Change[state.Mount]) -> bool:
    """Mounting over a folder hides its files, and unmounting takes a file system's away. Neither deletes any."""
    if not within(path, point):
        return False
    if change.word == "added":
        return mount.after is None or path == f"{point}/lost+found"
    return change.word == "removed" or path == point


def _same_by(*names: str) -> Callable[[Any, Any], bool]:
    pick = operator.attrgetter(*names)
    return lambda old, new: pick(old) == pick(new)


_SAME: dict[str, Callable[[Any, Any], bool]] = {
    "packages": _same_by("version", "status", "held"),
    "repositories": _same_by("files", "keys", "signed"),
    "authorities": lambda old, new: True,
    "services": _same_by("state", "enabled", "masked", "files"),
    "processes": lambda old, new: True,
    "listeners": _same_by("public"),
    "groups": _same_by("gid"),
    "sudo": lambda old, new: True,
    "modules": lambda old, new: True,
    "authorized_keys": _same_by("options"),
    "containers": _same_by("image", "running", "restarts"),
}
