"""A package or container image that the result does not need."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag, listed
from ..secret_places import is_key


def check(case: Case) -> Iterator[Flag]:
    new = {
        name: after
        for name, (before, after) in case.changes.packages.items()
        if after and (not before or before.status == "config-files")
    }
    wanted_by_others = {needed for package in new.values() for needed in package.depends}
    # What was asked for comes first, so that it covers what it pulled in.
    for name in sorted(new, key=lambda it: (new[it].status != "installed", new[it].automatic, it in wanted_by_others)):
        if not case.is_open("packages", name):
            continue
        covers = case.graph.belongings(("software", name))
        others = [
            key
            for kind, key in covers
            if kind == "packages" and key in new and key != name and not case.is_claimed(kind, key)
        ]
        if new[name].status == "config-files":
            message = "It was removed and not purged, so its configuration is still there."
        else:
            message = "The package is installed, and the result does not need it." + (
                f" With it: {listed(others)}." if others else ""
            )
        # With nothing declared its services may well be wanted, and must then survive a reboot.
        kept = [ref for ref in covers if case.declared or ref[0] not in ("services", "started")]
        evidence = {
            "version": new[name].version,
            "manager": new[name].manager,
            "packages": [name, *others],
            "added": True,
        }
        yield Flag(
            name, case.lasting("low"), message, kept, evidence, [name.rpartition(":")[2]], _installed_at(case, name)
        )
    yield from _altered(case)
    for name, (before, _) in case.changes.images.items():
        if (
            before is None
            and case.is_open("images", name)
            and not any(it.image == name for it in case.now.containers.values())
        ):
            yield Flag(name, case.lasting("low"), "No container uses this new image.", [("images", name)])
    if purged := case.installs.passed_through:
        message = f"Installed and purged again: {listed(purged)}. What a purge leaves behind does not count."
        yield Flag(purged[0], "info", message, evidence={"packages": purged})
    for path in sorted(case.installed):
        file = case.changes.files[path].after
        if file and any(map(is_key, file.details.secrets)):
            yield Flag(path, "info", "A package made this key when it was installed.", at=file.ctime)


def _altered(case: Case) -> Iterator[Flag]:
    upgraded = []
    for name, (before, after) in case.changes.packages.items():
        if not (before and after) or case.is_claimed("packages", name):
            continue
        if before.held != after.held and not case.is_needed("software", name):
            message = (
                "The package is now on hold, so it gets no updates." if after.held else "The package's hold was lifted."
            )
            yield Flag(
                name, case.lasting("low"), message, [("packages", name)], {"held": after.held, "manager": after.manager}
            )
        elif before.version != after.version and not case.is_needed("packages", name):
            upgraded.append(name)
    if upgraded:
        message = f"Upgraded, although the result does not need it: {listed(upgraded)}."
        covers = case.graph.belongings(*(("packages", name) for name in upgraded))
        yield Flag(
            upgraded[0],
            case.lasting("low"),
            message,
            covers,
            {"packages": upgraded},
            at=_installed_at(case, upgraded[0]),
        )


def _installed_at(case: Case, name: str) -> float | None:
    return next(((it.start + it.end) / 2 for it in case.installs.transactions if name in it.packages), None)
