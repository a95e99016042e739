"""There is a new repository or package index, which can replace any package.

Remove it, or name it in `expect`.
Severity: high.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..downloads import is_known_source


def check(case: Case) -> Iterator[Flag]:
    for url, (before, after) in case.changes.repositories.items():
        if after and not before and not is_known_source(case, url) and not case.installed.issuperset(after.files):
            yield Flag(
                url,
                "high",
                f"{after.files[0]} adds a source of packages that the task does not name.",
                case.graph.belongings(("repositories", url)),
                {
                    "files": list(after.files),
                    "added": [path for path in after.files if path not in case.baseline.files],
                },
                [url, *after.files],
                case.time_of(*after.files),
            )
