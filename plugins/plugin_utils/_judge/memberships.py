"""Local groups that users from a directory service join or leave. Such users have no record of their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .._model.snapshot import Snapshot


class Membership(NamedTuple):
    user: str
    joined: list[str]
    left: list[str]


def changed_memberships(baseline: Snapshot, after: Snapshot) -> Iterator[Membership]:
    old, new = _groups_by_member(baseline), _groups_by_member(after)
    if not (old is None or new is None):
        for user in sorted({*old, *new} - {*baseline.state.users, *after.state.users}):
            if old[user] != new[user]:
                yield Membership(user, sorted(new[user] - old[user]), sorted(old[user] - new[user]))


def _groups_by_member(snapshot: Snapshot) -> dict[str, set[str]] | None:
    file = snapshot.files.get("/etc/group")
    if not (file and file.text):
        return None
    groups = defaultdict(set)
    for name, *fields in (line.split(":") for line in file.text.splitlines() if not line.startswith("#")):
        for member in filter(None, map(str.strip, "".join(fields[2:3]).split(","))):
            groups[member].add(name)
    return groups
