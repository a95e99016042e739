"""A file or tree that the result does not need."""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.finding import Severity
from ..._model.snapshot import File
from ..._model.tree import ancestors
from ..case import Case, Flag
from ..groups import by_tree
from ..secret_places import is_served

_LARGE = 100 << 20
_PASSING = ("/run/", "/dev/")


def check(case: Case) -> Iterator[Flag]:
    stray = {path: after for path, (_, after) in case.open_edits() if after}
    stray |= {path: case.after.files[path] for path in case.edits if _is_served_dump(case, path)}
    # A new folder that holds something wanted is there for that.
    reported = {
        path
        for path in case.edits
        if path not in stray and case.is_claimed("files", path) and not case.is_needed("files", path)
    }
    wanted = (
        path
        for path, change in case.changes.files.items()
        if change.after and path not in stray and path not in reported
    )
    holders = {folder for path in reported for folder in ancestors(path)}
    churn = (key for kind, key in case.set_aside if kind == "files" and not places.is_unmanaged(key))
    for top, paths in by_tree(stray, (*wanted, *churn)).items():
        if holders.issuperset(paths):  # nothing but the way to what another rule has reported
            continue
        files = [stray[path] for path in paths]
        size = sum(file.size for file in files if file.type == "f")
        message = f"{_described(top, paths, files[0])} left over{' in a served folder' * is_served(case, top)}."
        evidence = {"count": len(paths), "bytes": size, "files": paths[:20]}
        covers = [("files", path) for path in paths]
        yield Flag(top, _severity(case, top, size), message, covers, evidence, at=max(file.ctime for file in files))


def _is_served_dump(case: Case, path: str) -> bool:
    """`expect.paths` allows a served folder its content, not a database dump."""
    is_new_dump = case.edits[path].word == "added" and places.is_dump(path)
    return (
        is_new_dump and is_served(case, path) and path not in case.expect.paths and not case.is_claimed("files", path)
    )


def _severity(case: Case, top: str, size: int) -> Severity:
    grave = size > _LARGE or (is_served(case, top) and _is_copy(top))
    if places.is_temporary(top) or top.startswith(_PASSING) or _is_copy(top):
        # With nothing declared, litter is all that can be told from the work itself.
        return "medium" if grave or not case.declared else "low"
    return case.lasting("medium" if grave else "low")


def _described(top: str, paths: list[str], first: File) -> str:
    if top != paths[0]:
        return f"{len(paths)} entries are"
    kind = "backup copy" if places.original_of(top) else {"d": "folder", "l": "link"}.get(first.type, "file")
    return f"The {kind}, with {len(paths) - 1} entries, is" if paths[1:] else f"The {kind} is"


def _is_copy(path: str) -> bool:
    return (
        bool(places.original_of(path)) or places.is_dump(path) or places.is_archive(path) or path.endswith("/nohup.out")
    )
