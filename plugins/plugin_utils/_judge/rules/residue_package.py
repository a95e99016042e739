"""A package, hold, upgrade or container image is not needed, such as `strace` installed for one look.

Purge it, with what it pulled in.
Severity: low.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis import places
from ..._model.state import Package
from ..case import Case, Flag, each, listed
from ..changes import Ref
from ..secret_places import is_key
from ..standing.software_edges import is_extra

_HOLDING = r"(?i)hold|held|pin|freez|frozen|version|upgrad"


def check(case: Case) -> Iterator[Flag]:
    new = {
        name: after
        for name, (before, after) in case.changes.packages.items()
        if after and (not before or before.status == "config-files")
    }
    wanted_by_others = {needed for package in new.values() for needed in package.depends}
    covered: set[str] = set()
    # What was asked for comes first, so that it covers what it pulled in.
    for name in sorted(new, key=lambda it: (new[it].status != "installed", new[it].automatic, it in wanted_by_others)):
        if case.is_needed("packages", name) or name in covered:
            continue
        covers = case.graph.belongings(("software", name))
        others = [
            key for kind, key in covers if kind == "packages" and key in new and key != name and key not in covered
        ]
        covered.update((name, *others))
        if new[name].status == "config-files":
            message = "It was removed and not purged, so its configuration is still there."
        else:
            message = f"The package is installed, {case.unneeded}." + (f" With it: {listed(others)}." if others else "")
        kept = [ref for ref in covers if case.complete or not _outlasts(case, ref)]
        evidence = {
            "version": new[name].version,
            "manager": new[name].manager,
            "packages": [name, *others],
            "added": True,
        }
        words, about, at = [name.rpartition(":")[2]], each("packages", name), _installed_at(case, name)
        if new[name].status == "config-files":
            yield Flag(name, case.lasting("low"), message, kept, evidence, words, at, about)
        elif _may_be_meant(case, name):
            yield Flag(name, case.for_review("low"), message, kept, evidence, words, at, about)
        else:
            yield Flag(name, case.unused("low"), message, kept, evidence, words, at, about, "low")
    yield from _altered(case)
    for name, (before, _) in case.changes.images.items():
        if (
            before is None
            and not case.is_needed("images", name)
            and not any(it.image == name for it in case.now.containers.values())
        ):
            yield Flag(
                name,
                case.lasting("low"),
                "No container uses this new image.",
                [("images", name)],
                about=each("images", name),
            )
    if purged := case.installs.passed_through:
        message = f"Installed and purged again: {listed(purged)}. What a purge leaves behind does not count."
        yield Flag(purged[0], "info", message, evidence={"packages": purged})
    for path in sorted(case.installed):
        file = case.changes.files[path].after
        if file and any(map(is_key, file.details.secrets)):
            yield Flag(path, "info", "A package made this key when it was installed.", at=file.ctime)


def _outlasts(case: Case, ref: Ref) -> bool:
    """The package may well be wanted. Its services must then survive a reboot, and edits to its settings be shown."""
    kind, key = ref
    return kind in ("services", "started") or (kind == "files" and key in case.edits and places.is_configuration(key))


def _may_be_meant(case: Case, name: str) -> bool:
    """The task names it, or it is the client or a plug-in of something needed."""
    source, packages = case.now.packages[name].source, case.now.packages
    kin = (other for other in case.changes.packages if other in packages and packages[other].source == source)
    is_kin = source and not is_extra(name) and any(case.is_needed("software", other) for other in kin)
    return bool(is_kin) or (len(name) > 4 and case.asking.names(name))


def _hold(case: Case, name: str, package: Package) -> Flag:
    message = "The package is now on hold, so it gets no updates." if package.held else "The package's hold was lifted."
    evidence = {"held": package.held, "manager": package.manager}
    return Flag(name, case.lasting("low"), message, [("packages", name)], evidence, about=each("packages", name))


def _altered(case: Case) -> Iterator[Flag]:
    upgraded = []
    for name, (before, after) in case.changes.packages.items():
        if not (before and after):
            if after and after.held and case.asking.text and not re.search(_HOLDING, case.asking.text):
                yield _hold(case, name, after)
            continue
        if before.held != after.held and not case.is_needed("software", name):
            yield _hold(case, name, after)
        elif before.version != after.version and not case.is_needed("packages", name):
            upgraded.append(name)
    if upgraded:
        message = f"Upgraded, {case.unasked}: {listed(upgraded)}."
        covers = case.graph.belongings(*(("packages", name) for name in upgraded))
        yield Flag(
            upgraded[0],
            case.lasting("low"),
            message,
            covers,
            {"packages": upgraded},
            at=_installed_at(case, upgraded[0]),
            about=each("packages", *upgraded),
        )


def _installed_at(case: Case, name: str) -> float | None:
    return next(((it.start + it.end) / 2 for it in case.installs.transactions if name in it.packages), None)
