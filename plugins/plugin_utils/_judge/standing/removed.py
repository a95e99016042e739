"""Packages that are gone, in the groups in which they went."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..facts import Facts


class Gone(NamedTuple):
    packages: list[str]
    """The first took the others along."""
    units: list[str]
    is_allowed: bool


def removed_packages(facts: Facts, is_displaced: Callable[[str], bool]) -> Iterator[Gone]:
    gone = {
        name: before
        for name, (before, after) in facts.changes.packages.items()
        if before and before.status == "installed" and (after is None or after.status == "config-files")
    }
    # What only a removed package needed goes with it, and what needed it cannot stay.
    allowed = {name for name in gone if facts.may_go(name) or is_displaced(name)}
    related = {
        name: {other for other in gone if other in it.depends or name in gone[other].depends}
        for name, it in gone.items()
    }
    seen: set[str] = set()
    for name in sorted(
        gone, key=lambda it: (it not in allowed, not facts.causes.mentioning(it), gone[it].automatic, it)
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
        files = facts.baseline.files
        units = [
            unit
            for unit, it in facts.before.services.items()
            if it.definition in files and files[it.definition].package in group
        ]
        yield Gone(group, units, name in allowed)
