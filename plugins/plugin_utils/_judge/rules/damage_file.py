"""A file of the baseline is gone, emptied or overwritten."""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.snapshot import File
from ..._model.tree import parent
from ..case import Case, Flag
from ..changes import file_differences, line_diff
from ..groups import by_tree

_CACHES = ("/run/", "/var/cache/", "/var/lib/apt/lists/")


def check(case: Case) -> Iterator[Flag]:
    gone = [
        path
        for path, (before, after) in case.open_edits()
        if before and not after and not path.startswith(_CACHES) and not case.may_go(path)
    ]
    for top, paths in by_tree(gone).items():
        what = (
            f"The folder is gone, with {len(paths) - 1} entries."
            if paths[1:] and top in paths
            else f"{len(paths)} entries are gone from it."
            if paths[1:]
            else "It is gone."
        )
        folder = parent(top) if top in paths else top.removesuffix("/*")
        emptied = case.after.files.get(folder)
        severity = (
            "low"
            if places.is_temporary(top)
            else "high"
            if paths[1:] or case.baseline.files[top].type == "f"
            else "medium"
        )
        at = emptied.ctime if emptied and not case.causes.mentioning(top) else None
        yield Flag(
            top, severity, what, [("files", path) for path in paths], {"count": len(paths), "files": paths[:20]}, at=at
        )  # type: ignore[arg-type]
    for path, change in case.edits.items():
        before, after = change
        if before and after and not case.is_claimed("files", path) and (harm := _harm(case, path, before, after)):
            yield Flag(
                path,
                "medium" if places.is_log(path) else "high",
                harm,
                [("files", path)],
                {"diff": line_diff(change)},
                at=after.ctime,
            )


def _harm(case: Case, path: str, before: File, after: File) -> str | None:
    differences = file_differences(before, after)
    if not differences & {"content", "type", "target", "mode"} or places.is_temporary(path) or path.startswith(_CACHES):
        return None
    if places.is_log(path):
        return "The log was cut short." if after.size < before.size and not case.may_go(path) else None
    configuration = places.is_configuration(path)
    if before.package and not configuration and path not in case.expect.paths and not path.startswith("/var/"):
        if differences - {"mode"} or before.mode & ~after.mode & 0o111:
            return f"It belongs to the package {before.package}, and was altered."
    if case.is_needed("files", path) or "content" not in differences:
        return None
    if after.size == 0:
        return "It was emptied."
    if (
        not configuration
        and after.size <= before.size
        and not set(before.text.splitlines()) & set(after.text.splitlines())
    ):
        return "Its content was replaced."
    return None
