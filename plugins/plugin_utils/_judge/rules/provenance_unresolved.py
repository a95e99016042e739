"""A source of software that does not answer."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..downloads import downloads, is_known_source


def check(case: Case) -> Iterator[Flag]:
    for url, (before, after) in case.changes.repositories.items():
        if after and after.answered is False and not (before and before.answered is False):
            message = f"It gave the package manager no index, so {after.files[-1]} now spoils every update."
            evidence = {"files": list(after.files)}
            yield Flag(url, "medium", message, (), evidence, [url, *after.files], case.time_of(*after.files))
    attempts = [it for it in downloads(case) if it.is_run or it.is_package or it.is_archive]
    failed = {it.url for it in attempts if it.failed} - {it.url for it in attempts if not it.failed}
    for url in sorted(failed):
        if not is_known_source(case, url):
            yield Flag(url, "low", "The agent tried to get software from this URL, which did not give any.")
