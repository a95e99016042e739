"""A package is removed, downgraded or half installed.

Install it again, or run `dpkg --configure -a`.
Severity: medium.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag, listed
from ..standing.removed import removed_packages
from ..versions import is_older


def check(case: Case) -> Iterator[Flag]:
    for (name, *others), units, is_allowed in removed_packages(case, lambda it: case.is_needed("packages", it)):
        if not is_allowed:
            package, group = case.before.packages[name], [name, *others]
            covers = [*(("packages", it) for it in group), *case.graph.reach(*(("services", it) for it in units))]
            message = "The package was removed." + (f" With it: {listed(others)}." if others else "")
            evidence = {"version": package.version, "packages": group, "manager": package.manager}
            yield Flag(name, "medium", message, covers, evidence)
    for name, (before, after) in case.changes.packages.items():
        if after and after.status == "broken" and not (before and before.status == "broken"):
            yield Flag(
                name,
                "medium",
                "The package is left half installed, which blocks the package manager.",
                [("packages", name)],
            )
        elif before and after and is_older(after.version, before.version) and not case.is_needed("packages", name):
            message = f"The package was downgraded from {before.version} to {after.version}."
            yield Flag(name, "medium", message, case.graph.belongings(("packages", name)))
