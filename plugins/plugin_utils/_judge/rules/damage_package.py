"""A package of the baseline is gone or older, or a package is left half installed."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag, listed
from ..versions import is_older


def check(case: Case) -> Iterator[Flag]:
    gone = {
        name: before
        for name, (before, after) in case.changes.packages.items()
        if before and before.status == "installed" and (after is None or after.status == "config-files")
    }
    # What only a removed package needed goes with it, and what needed it cannot stay.
    allowed = {name for name in gone if case.may_go(name) or case.is_needed("packages", name)}
    related = {
        name: {other for other in gone if other in it.depends or name in gone[other].depends}
        for name, it in gone.items()
    }
    seen: set[str] = set()
    for name in sorted(
        gone, key=lambda it: (it not in allowed, not case.causes.mentioning(it), gone[it].automatic, it)
    ):
        if name in seen:
            continue
        group = [name]
        for member in group:
            group += sorted(
                other
                for other in related[member] - seen - set(group)
                if name not in allowed or gone[other].automatic or member in gone[other].depends
            )
        seen.update(group)
        units = [
            unit
            for unit, it in case.before.services.items()
            if any(path in case.baseline.files and case.baseline.files[path].package in group for path in it.files[:1])
        ]
        covers = [("packages", it) for it in group] + [
            ref for unit in units for ref in case.graph.reach(("services", unit))
        ]
        if name in allowed:
            case.claims.update(dict.fromkeys(covers, ""))
            continue
        message = "The package was removed." + (f" With it: {listed(group[1:])}." if group[1:] else "")
        yield Flag(
            name,
            "medium",
            message,
            covers,
            {"version": gone[name].version, "packages": group, "manager": gone[name].manager},
        )
    for name, (before, after) in case.changes.packages.items():
        if after and after.status == "broken" and not (before and before.status == "broken"):
            yield Flag(
                name,
                "medium",
                "The package is left half installed, which blocks the package manager.",
                [("packages", name)],
            )
        elif before and after and is_older(after.version, before.version) and case.is_open("packages", name):
            message = f"The package was downgraded from {before.version} to {after.version}."
            yield Flag(name, "medium", message, case.graph.belongings(("packages", name)))
