"""What happens to logs in the ordinary course: they grow, they are rotated, and some jobs write theirs anew."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from .._analysis import places
from .._model.snapshot import File, Snapshot
from .._model.tree import ancestors, basename, parent, within
from .causes import Causes
from .changes import Change


def has_grown(before: File, after: File) -> bool:
    return before.inode == after.inode and before.size <= after.size and not after.details.rewritten


def rotated(changes: Mapping[str, Change[File]], baseline: Snapshot) -> set[str]:
    """Logs that have moved on to a numbered or dated name, with all their generations."""
    generations: dict[str, list[str]] = defaultdict(list)
    for path, change in changes.items():
        for name in places.rotated_from(path) if change.either.type == "f" else ():
            generations[name].append(path)
    found: set[str] = set()
    for log, old in baseline.files.items() if generations else ():
        if old.type == "f" and basename(log) in generations and places.is_log(log):
            family = [path for path in generations[basename(log)] if _belongs_to(path, log, baseline)]
            if any(_takes_over(path, changes[path], old) for path in family):
                found.update((log, *family))
    new_folders = {it for path in found for it in ancestors(path) if it in changes and not changes[it].before}
    return found | new_folders


def _takes_over(path: str, change: Change[File], old: File) -> bool:
    """A log that merely got shorter was truncated, and one that grows beside it is another log."""
    before, after = change
    if not after or (before and before.details.ending and has_grown(before, after)):
        return False
    return after.size >= old.size or places.is_packed(path)


def _belongs_to(path: str, log: str, baseline: Snapshot) -> bool:
    """Many folders have an access.log, and the rotation of one says nothing of the others."""
    for folder in ancestors(path):
        if f"{folder}/{basename(log)}" in baseline.files:
            return folder == parent(log)
    return within(path, "/var/log")


def is_written_anew(path: str, change: Change[File], baseline: Snapshot, causes: Causes) -> bool:
    """A job, unit or script of the baseline overwrites it each time that it runs."""
    before, after = change
    if not (before and after and places.is_log(path)) or has_grown(before, after) or causes.write_to(path):
        return False
    overwrites = re.compile(rf"(?:(?<!>)>\|?\s*|\btee\s+|=(?:file|truncate):)[\"']?{re.escape(path)}(?![\w.-])")
    return any(path in file.text and overwrites.search(file.text) for file in baseline.files.values())
