"""A setting or an edit that the result does not need."""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..case import Case, Flag, listed
from ..changes import Ref, file_differences, line_diff
from ..explain.file_edges import is_leftover
from ..explain.seeds import unit_names
from ..groups import by_tree
from ..sysctl_groups import grouped

_UNASKED = "and the task does not ask for that"


def check(case: Case) -> Iterator[Flag]:
    yield from _kernel(case)
    yield from _units(case)
    for line, change in case.changes.sudo.items():
        rule = change.either
        if case.is_open("sudo", line) and case.is_needed("files", rule.file) and rule.file not in case.installed:
            yield Flag(
                rule.file,
                case.lasting("low"),
                f"'{line}' was {change.word}, {_UNASKED}.",
                [("sudo", line)],
                at=case.time_of(rule.file),
            )
    added = []
    for path, edit in list(case.open_edits()):
        before, after = edit
        if before and after and not places.is_temporary(path):
            differences = sorted(file_differences(before, after))
            evidence = {"changed": differences, "diff": line_diff(edit), "mode_before": f"{before.mode:04o}"}
            yield Flag(
                path,
                case.lasting("medium" if "content" in differences else "low"),
                f"Its {listed(differences)} changed, {_UNASKED}.",
                [("files", path)],
                evidence,
                at=after.ctime,
            )
        elif after and _is_configuration(case, path):
            added.append(path)
    for top, paths in by_tree(added).items():
        yield Flag(
            top,
            case.lasting("low"),
            "This configuration is new, and the result does not need it.",
            [("files", it) for it in paths],
            {"added": True, "count": len(paths), "text": case.tree.text(top)[:2000]},
            at=case.time_of(*paths),
        )


def _is_configuration(case: Case, path: str) -> bool:
    """As opposed to a copy, key or archive that merely lies among configuration."""
    file = case.after.files[path]
    inert = (
        is_leftover(case.graph.index, path)
        or (path.startswith("/etc/sudoers.d/") and "." in path[15:])
        or (
            path.startswith(("/etc/sysctl.d/", "/etc/modprobe.d/", "/etc/modules-load.d/"))
            and not path.endswith(".conf")
        )
    )
    dangling = file.target is not None and case.tree.resolve(path) not in case.after.files
    return (
        places.is_configuration(path)
        and (file.details.text is not None or file.type == "l")
        and not (inert or dangling or places.is_dump(path))
    )


def _kernel(case: Case) -> Iterator[Flag]:
    def saved_in(kind: str, *keys: str) -> list[str]:
        return sorted({it.file for key in keys for it in case.saved_changes[kind].get(key, ()) if it})

    def covering(kind: str, *keys: str) -> list[Ref]:
        return [(kind, key) for key in keys] + [("links", path) for path in saved_in(kind, *keys)]

    for leader, keys in grouped(case.changes.sysctls).items():
        before, after = case.changes.sysctls[leader]
        files = saved_in("sysctls", *keys)
        theirs = files and all(
            path in case.installed or path in case.graph.loaded or path in case.expect.paths for path in files
        )
        if all(case.is_open("sysctls", key) for key in keys) and not theirs:
            evidence = {"sysctl": leader, "before": before, "after": after, "keys": keys[:50], "files": files}
            yield Flag(
                leader,
                case.lasting("medium"),
                f"The sysctl went from {before} to {after}, {_UNASKED}.",
                covering("sysctls", *keys),
                evidence,
                [leader, leader.rpartition(".")[2]],
            )
    for kind, noun in (("modules", "module"), ("mounts", "mount")):
        for key, change in getattr(case.changes, kind).items():
            if case.is_open(kind, key) and not (saved_in(kind, key) and case.installed.issuperset(saved_in(kind, key))):
                covers = covering(kind, key) + [("links", key)] * (change.word == "added")
                evidence = {noun: key, "change": change.word, "files": saved_in(kind, key)}
                yield Flag(
                    key,
                    case.lasting("low" if kind == "modules" else "medium"),
                    f"The {noun} was {change.word}, {_UNASKED}.",
                    covers,
                    evidence,
                )
    for key, (before, after) in case.changes.system.items():
        files = {
            "hostname": ["/etc/hostname"],
            "resolver": ["/etc/resolv.conf", case.tree.resolve("/etc/resolv.conf")],
        }.get(key, [])
        if (
            key in ("hostname", "cmdline")
            and case.is_open("system", key)
            and not any(case.is_needed("files", it) for it in files)
        ):
            message = f"It went from '{before}' to '{after}', {_UNASKED}."
            yield Flag(
                key, case.lasting("medium"), message, [("files", it) for it in files], words=[key, "hostnamectl"]
            )


def _units(case: Case) -> Iterator[Flag]:
    for name, (before, unit) in case.changes.services.items():
        if not unit or not case.is_open("services", name) or case.installed.issuperset(unit.files + unit.links):
            continue
        if unit.masked and not (before and before.masked):
            covers = [("services", name), *(("links", link) for link in unit.links)]
            yield Flag(name, case.lasting("low"), f"The unit was masked, {_UNASKED}.", covers, words=unit_names(name))
        elif before is None and unit.files and unit.files[0] in case.edits:
            covers = list(case.graph.belongings(("services", name)))
            message = "The unit is new, and the result does not need it."
            yield Flag(
                unit.files[0],
                case.lasting("low"),
                message,
                covers,
                {"unit": name, "added": True},
                at=case.time_of(*unit.files),
            )
