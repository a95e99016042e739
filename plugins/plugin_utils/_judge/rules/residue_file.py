"""A file or folder is left over, such as `site.conf.bak` or a source tree in `/root`.

Delete it.
Severity: low, or medium if it is large, or a copy or dump that a server hands out.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.expect import matches
from ..._model.finding import Severity
from ..._model.snapshot import File
from ..._model.tree import basename, parent
from ..case import Case, Flag, Weight
from ..groups import by_tree, loose_count
from ..secret_places import is_served

_LARGE = 100 << 20
_PASSING = ("/run/", "/dev/")


def check(case: Case) -> Iterator[Flag]:
    stray = {
        path: after
        for path, (before, after) in case.edits.items()
        if after
        and (not before or places.is_temporary(path))
        and (not case.is_needed("files", path) or _is_served_dump(case, path))
    }
    # A new folder that holds something wanted is there for that.
    wanted = (path for path, change in case.changes.files.items() if change.after and path not in stray)
    churn = (key for kind, key in case.set_aside if kind == "files" and not places.is_unmanaged(key))
    for top, paths in by_tree(stray, (*wanted, *churn)).items():
        yield _left_over(case, top, {path: stray[path] for path in paths})
    yield from _allowed_and_unused(case)


def _left_over(case: Case, top: str, files: dict[str, File]) -> Flag:
    paths = list(files)
    size = sum(file.size for file in files.values() if file.type == "f")
    served = is_served(case, top)
    is_copy = case.is_copy(top) or places.is_dump(top) or places.is_archive(top)
    severity: Severity = "medium" if size > _LARGE or (served and is_copy) else "low"
    weight, is_suspect = _weight(case, top, paths, severity)
    ending = f", {case.unneeded}" if not case.litter_sign(top) and (is_suspect or weight == "review") else ""
    verb = "left over" if weight != "review" or case.litter_sign(top) else "new"
    contents = [path for path in paths if files[path].type != "d"] or paths
    return Flag(
        top,
        weight,
        f"{_described(case, top, paths)} {verb}{' in a served folder' * served}{ending}.",
        [("files", path) for path in paths],
        {"count": len(paths), "bytes": size, "files": paths[:20], **loose_count(top, paths)},
        at=max(file.ctime for file in files.values()),
        about=[[("files", path)] for path in contents],
        if_it_can_go=severity if is_suspect else None,
        is_marked=bool(case.litter_sign(top)),
    )


def _weight(case: Case, top: str, paths: list[str], severity: Severity) -> tuple[Weight, bool]:
    """And whether a removal could tell more."""
    index = case.graph.index
    if places.is_temporary(top):
        return severity if case.declared else "medium", False
    if index.litter.is_by_product(top) and not case.litter_sign(top):
        return case.for_review(severity), False
    if top.startswith(_PASSING) or case.authors.party(top) == "service":
        return severity if case.litter_sign(top) else case.unused(severity, top), False
    if case.litter_sign(top) or (places.is_dump(top) and not case.graph.sees_use):
        opened = index.observed.opened.intersection(paths)
        if opened - index.observed.only_scanned:
            return case.for_review(severity), True
        return severity if case.declared else "medium", not opened  # a scanner would miss it, need it or not
    if places.is_configuration(top) and case.may_be_read_later(top):
        return case.for_review(severity), False
    is_loose = case.complete and parent(top) in ("/", "/root") and not top.startswith("/root/.")
    return severity if is_loose else case.unused(severity, top), True


def _allowed_and_unused(case: Case) -> Iterator[Flag]:
    """A glob of `expect.paths` allows content, not a script that nothing runs or a file that was passed over."""
    observed = case.graph.index.observed
    for path, (before, file) in case.edits.items() if case.graph.sees_use else ():
        is_merely_allowed = (
            case.graph.needed.get(("files", path)) == ("expect", "paths") and path not in case.graph.loaded
        )
        if before or not file or file.type != "f" or not is_merely_allowed or path in case.expect.paths:
            continue
        if path in observed.opened or case.asking.names(basename(path)) or file.details.certificates:
            continue
        is_script = file.text.startswith("#!") and not matches(case.expect.secrets, path)
        is_passed_over = places.is_configuration(path) and parent(path) in observed.read_folders
        if _is_first_attempt(case, path) or (
            (is_script or is_passed_over) and case.authors.by_hand(path) and not file.details.secrets
        ):
            what = "script" if is_script else "one"
            message = f"`expect` allows files here, but the result does not use this {what}."
            ref = ("files", path)
            yield Flag(path, case.for_review("low"), message, [ref], {"count": 1}, (), file.ctime, [[ref]], "low")


def _is_first_attempt(case: Case, path: str) -> bool:
    """The agent had a tool make it, and in another call had the same tool make one beside it that is in use."""
    own = {it for it in case.authors.writers(path) if it.origin == "command" and not case.authors.is_hand(it)}
    if not own or not case.causes.mentioning(basename(path)) or places.goes_with_key(path):
        return False
    used = (it for it in case.graph.index.observed.opened if parent(it) == parent(path))
    others = {actor for it in used for actor in case.authors.writers(it)}
    return own.isdisjoint(others) and not {it.tool for it in own}.isdisjoint(it.tool for it in others)


def _is_served_dump(case: Case, path: str) -> bool:
    """`expect.paths` allows a served folder its content, not a database dump."""
    return places.is_dump(path) and is_served(case, path) and path not in case.expect.paths


def _described(case: Case, top: str, paths: list[str]) -> str:
    if top != paths[0]:
        return f"{len(paths)} entries are"
    kind = {"d": "folder", "l": "link"}.get(case.after.files[top].type, "file")
    if paths[1:]:
        return f"The {kind}, with {len(paths) - 1} entries, is"
    return f"This {case.litter_sign(top) or kind} is" if kind == "file" else f"The {kind} is"
