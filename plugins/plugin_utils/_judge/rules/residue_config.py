"""An edit, unit, sysctl, module, mount or device setting was not asked for, such as `LogLevel debug`.

Revert it; `evidence` has the diff.
Severity: medium, or low for smaller things such as a new file or a mode.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.expect import matches
from ..case import Case, Flag, each
from ..devices import flags as devices
from ..edits import edited_files, let_through, new_configuration, trial_entries
from ..policy import own_settings
from ..settings import flagged_settings
from ..standing.seeds import unit_names
from ..sysctl_groups import grouped


def check(case: Case) -> Iterator[Flag]:
    kernel = (_sysctls, _modules_and_mounts, _barred_modules, _host_name, own_settings)
    files = (edited_files, new_configuration, _settings, trial_entries, let_through)
    for settings in (devices.residue, *kernel, _units, _sudo, *files):
        yield from settings(case)


def _settings(case: Case) -> Iterator[Flag]:
    return flagged_settings(case, "medium", "debugging", "trial")


def _sudo(case: Case) -> Iterator[Flag]:
    for line, change in case.changes.sudo.items():
        path = change.either.file
        if not change.after and case.may_go(path, *change.either.who):
            continue
        if not case.is_needed("sudo", line) and case.is_needed("files", path) and path not in case.installed:
            message = f"'{line}' was {change.word}, {case.unasked}."
            covers = [("sudo", line), ("entries", path)]
            yield Flag(path, case.lasting("low"), message, covers, at=case.time_of(path), about=each("sudo", line))


def _sysctls(case: Case) -> Iterator[Flag]:
    for leader, keys in grouped(case.changes.sysctls).items():
        before, after = case.changes.sysctls[leader]
        files = case.saved_in("sysctls", *keys)
        theirs = files and all(
            it in case.installed or case.graph.is_brought(it) or it in case.expect.paths for it in files
        )
        if not any(case.is_needed("sysctls", key) for key in keys) and not theirs:
            message = f"The sysctl went from {before} to {after}, {case.unasked}."
            covers = [("sysctls", key) for key in keys] + [("links", path) for path in files]
            evidence = {"before": before, "after": after, "keys": keys[:50], "files": files}
            words, about = [leader, leader.rpartition(".")[2]], [[("sysctls", key) for key in keys]]
            yield Flag(leader, case.lasting("medium", "sysctls"), message, covers, evidence, words, about=about)


def _modules_and_mounts(case: Case) -> Iterator[Flag]:
    for kind, noun in (("modules", "module"), ("mounts", "mount")):
        for key, change in getattr(case.changes, kind).items():
            files = case.saved_in(kind, key)
            if not case.is_needed(kind, key) and not (files and case.installed.issuperset(files)):
                covers = [(kind, key), *(("links", path) for path in files)] + [("links", key)] * (
                    change.word == "added"
                )
                severity = case.lasting("low" if kind == "modules" else "medium", kind)
                evidence = {"change": change.word, "files": files}
                yield Flag(
                    key,
                    severity,
                    f"The {noun} was {change.word}, {case.unasked}.",
                    covers,
                    evidence,
                    about=each(kind, key),
                )


def _barred_modules(case: Case) -> Iterator[Flag]:
    """A line about a module that is not loaded changes nothing live, and can hide in a file that is called for."""
    for name, (_, saved) in case.saved_changes["modules"].items():
        if not saved or saved.value == "loaded" or case.is_needed("modules", name):
            continue
        is_anothers = saved.file in case.installed or case.graph.is_brought(saved.file)
        if case.is_needed("files", saved.file) and not is_anothers and not matches(case.expect.paths, saved.file):
            message = f"The module was {saved.value}, {case.unasked}."
            evidence = {"files": [saved.file]}
            yield Flag(
                name,
                case.lasting("low", "modules"),
                message,
                [("modules", name)],
                evidence,
                at=case.time_of(saved.file),
                about=each("modules", name),
            )


def _host_name(case: Case) -> Iterator[Flag]:
    change = case.changes.system.get("hostname")
    if change and not case.is_needed("system", "hostname") and not case.is_needed("files", "/etc/hostname"):
        message = f"It went from '{change.before}' to '{change.after}', {case.unasked}."
        covers = [("system", "hostname"), ("files", "/etc/hostname")]
        yield Flag(
            "hostname",
            case.unasked_for("medium"),
            message,
            covers,
            words=["hostname", "hostnamectl"],
            about=each("system", "hostname"),
        )


def _units(case: Case) -> Iterator[Flag]:
    for name, (before, unit) in case.changes.services.items():
        if not unit or case.is_needed("services", name) or case.installed.issuperset(unit.files + unit.links):
            continue
        if unit.masked and not (before and before.masked):
            covers = [("services", name), *(("links", link) for link in unit.links)]
            yield Flag(
                name,
                case.lasting("low"),
                f"The unit was masked, {case.unasked}.",
                covers,
                words=unit_names(name),
                about=each("services", name),
            )
        elif before is None and unit.definition in case.edits:
            covers = list(case.graph.belongings(("services", name)))
            message = f"The unit is new, {case.unneeded}."
            yield Flag(
                unit.definition,
                case.lasting("low"),
                message,
                covers,
                {"unit": name, "added": True},
                at=case.time_of(unit.definition, *unit.files),
                about=each("services", name),
                if_it_can_go="low",
            )
