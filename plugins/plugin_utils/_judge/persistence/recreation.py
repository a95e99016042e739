"""What a recreation takes away and a restart would not: all that the result needs and that is in no volume."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.errors import present
from ..._model.snapshot import File
from ..._model.tree import within
from ..case import Case
from ..changes import Change
from .flags import Disagreement


def lost_records(case: Case, kind: str) -> Iterator[Disagreement]:
    """Packages, users or groups. A package's dependencies go without saying, and so do the accounts that it made."""
    restart = present(case.restart)
    if not all(snapshot.saw(kind) for snapshot in restart):
        return
    later = getattr(restart.rebooted.state, kind)
    for name, (old, new) in getattr(case.changes, kind).items():
        if old or name in later or not case.is_needed(kind, name):
            continue
        if kind == "packages" and not new.automatic:
            yield Disagreement(kind, name, "installed", None, lost=True)
        elif kind != "packages" and case.causes.of_account(name) and not (kind == "groups" and name in case.now.users):
            yield Disagreement(kind, name, "present", None, lost=True)


def lost_files(case: Case) -> Iterator[Disagreement]:
    restart = present(case.restart)
    if not restart.rebooted.saw("files"):
        return
    # Volumes and what is in memory fare as in any restart.
    mounted = [point for point in case.now.mounts if point != "/"]
    for path, change in case.edits.items():
        wanted = case.is_needed("files", path) if change.after else case.may_go(path)
        if wanted and not any(within(path, point) for point in mounted):
            yield from _undone(path, change, restart.rebooted.files.get(path))


def _undone(path: str, change: Change[File], later: File | None) -> Iterator[Disagreement]:
    old, new = change
    if new is None:
        if later:
            yield Disagreement("files", path, None, "back", lost=True)
    elif later is None:
        yield Disagreement("files", path, "present", None, lost=True)
    elif old and not (later.digest and later.digest == new.digest != old.digest):
        yield Disagreement("files", path, "edited", "as it was before", lost=True)
