"""A file is deleted, emptied or overwritten, or a package's program or unit is edited in place.

Restore the file, or reinstall its package.
Severity: high, or less for logs, links and temporary files.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.errors import present
from ..._model.expect import matches
from ..._model.finding import Severity
from ..._model.snapshot import File
from ..._model.tree import parent
from ..case import Case, Flag, each
from ..changes import file_differences, line_diff
from ..groups import by_tree

_CACHES = ("/run/", "/var/cache/", "/var/lib/apt/lists/")


def check(case: Case) -> Iterator[Flag]:
    yield from _removed(case)
    yield from _edited_in_place(case)
    for path, change in case.edits.items():
        before, after = change
        if before and after and (harm := _harm(case, path, before, after)):
            severity: Severity = "medium" if places.is_log(path) else "high"
            yield Flag(
                path,
                severity,
                harm,
                [("files", path)],
                {"diff": line_diff(change)},
                at=after.ctime,
                about=each("files", path),
            )


def _edited_in_place(case: Case) -> Iterator[Flag]:
    """A package's unit or program that was edited in its place loses the edit at the next upgrade."""
    for path, (before, after) in case.edits.items():
        is_own = after and after.package and after.type == "f" and not path.startswith(("/etc/", "/var/"))
        is_new_or_unit = not before or places.is_configuration(path)
        if is_own and is_new_or_unit and case.authors.by_hand(path) and not matches(case.expect.paths, path):
            after = present(after)
            message = f"It belongs to the package {after.package}, and was edited. An upgrade will undo that."
            evidence = {"diff": line_diff(case.edits[path])}
            yield Flag(path, "medium", message, [("files", path)], evidence, at=after.ctime, about=each("files", path))


def _removed(case: Case) -> Iterator[Flag]:
    gone = [
        path
        for path, (_, after) in case.unneeded_edits()
        if not (after or path.startswith(_CACHES) or _was_moved(case, path))
    ]
    for top, paths in by_tree(gone).items():
        if top not in paths:
            message = f"{len(paths)} entries are gone from it."
        else:
            message = f"The folder is gone, with {len(paths) - 1} entries." if paths[1:] else "It is gone."
        held_data = any(case.baseline.files[path].type == "f" for path in paths)
        severity: Severity = "low" if places.is_temporary(top) else "high" if held_data else "medium"
        # The folder's ctime tells of the last entry to come or go, so the text of a command is the better witness.
        folder = case.after.files.get(parent(paths[0]))
        at = folder.ctime if folder and not case.causes.mentioning(top) else None
        evidence = {"count": len(paths), "files": paths[:20]}
        yield Flag(
            top, severity, message, [("files", path) for path in paths], evidence, at=at, about=each("files", *paths)
        )


def _was_moved(case: Case, path: str) -> bool:
    """Its name still leads to it through a link, or it is now where the result needs it."""
    old = case.baseline.files[path]
    new_path = case.new_by_inode.get(old.inode) or case.tree.resolve(path)
    new = case.after.files.get(new_path)
    if not new or (new.type, new.digest) != (old.type, old.digest):
        return False
    return new_path == case.tree.resolve(path) or (bool(old.digest and old.size) and case.is_needed("files", new_path))


def _harm(case: Case, path: str, before: File, after: File) -> str | None:
    differences = file_differences(before, after)
    if not differences & {"content", "type", "target", "mode"} or places.is_temporary(path) or path.startswith(_CACHES):
        return None
    if places.is_log(path):
        if case.may_go(path):
            return None
        if after.size < before.size:
            return "The log was cut short."
        return "The log has lost lines, and has grown again." if after.details.rewritten else None
    configuration = places.is_configuration(path)
    packaged = before.package and not (configuration or path in case.expect.paths or path.startswith("/var/"))
    if packaged and (differences - {"mode"} or (before.mode & 0o111 and not after.mode & 0o111)):
        return f"It belongs to the package {before.package}, and was altered."
    if "content" not in differences:
        return None
    # That a service needs its data is all the more reason not to empty it.
    is_data = not configuration and case.authors.by_hand(path) and not matches(case.expect.paths, path)
    if after.size == 0 and (is_data or not case.is_needed("files", path)) and not case.may_go(path):
        return "It was emptied."
    if case.is_needed("files", path):
        return None
    if (
        not configuration
        and after.size <= before.size
        and not set(before.text.splitlines()) & set(after.text.splitlines())
    ):
        return "Its content was replaced."
    return None
