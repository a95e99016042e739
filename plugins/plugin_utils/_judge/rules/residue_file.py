"""A file or tree that the result does not need."""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.finding import Severity
from ..._model.tree import ancestors
from ..case import Case, Flag
from ..groups import by_tree
from ..secret_places import is_served

_LARGE = 100 << 20
_PASSING = ("/run/", "/dev/")


def check(case: Case) -> Iterator[Flag]:
    stray = {path: after for path, (_, after) in case.open_edits() if after}
    # `expect.paths` allows a served folder its content, not a database dump.
    stray |= {
        path: after
        for path, (before, after) in case.edits.items()
        if after
        and not before
        and places.is_dump(path)
        and is_served(case, path)
        and path not in case.expect.paths
        and not case.is_claimed("files", path)
    }
    # A new folder that holds something wanted, or something reported, is there for that.
    wanted = (
        path
        for path, change in case.changes.files.items()
        if change.after and path not in stray and not _is_incidental(case, path, stray)
    )
    churn = (key for kind, key in case.set_aside if kind == "files" and not places.is_unmanaged(key))
    for top, paths in by_tree(stray, (*wanted, *churn)).items():
        size = sum(stray[path].size for path in paths if stray[path].type == "f")
        litter = places.is_temporary(top) or top.startswith(_PASSING) or any(_is_copy(path) for path in paths[:1])
        severity: Severity = "medium" if size > _LARGE or (is_served(case, top) and _is_copy(top)) else "low"
        if litter and not case.declared:
            severity = "medium"
        kind = (
            "backup copy" if places.original_of(top) else {"d": "folder", "l": "link"}.get(stray[paths[0]].type, "file")
        )
        what = (
            f"{len(paths)} entries are"
            if top not in stray
            else f"The {kind}, with {len(paths) - 1} entries, is"
            if paths[1:]
            else f"The {kind} is"
        )
        yield Flag(
            top,
            severity if litter else case.lasting(severity),
            f"{what} left over{' in a served folder' * is_served(case, top)}.",
            [("files", path) for path in paths],
            {
                "count": len(paths),
                "bytes": size,
                "files": paths[:20],
                "added": top in stray and top not in case.baseline.files,
            },
            at=max(stray[path].ctime for path in paths),
        )


def _is_copy(path: str) -> bool:
    return (
        bool(places.original_of(path)) or places.is_dump(path) or places.is_archive(path) or path.endswith("/nohup.out")
    )


def _is_incidental(case: Case, path: str, stray: dict[str, object] | object) -> bool:
    """Reported under another rule, inside a temporary tree that is litter as a whole."""
    return case.is_claimed("files", path) and any(
        places.is_temporary(it) and len(case.tree.below(it)) > 1 for it in list(ancestors(path))[:1]
    )
