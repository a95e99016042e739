"""A new repository that does not answer."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag


def check(case: Case) -> Iterator[Flag]:
    for url, (before, after) in case.changes.repositories.items():
        if after and after.answered is False and not (before and before.answered is False):
            message = f"It gave the package manager no index, so {after.files[-1]} now spoils every update."
            yield Flag(
                url,
                "medium",
                message,
                evidence={"files": list(after.files)},
                words=[url, *after.files],
                at=case.time_of(*after.files),
            )
