"""A key or credential lies outside a proper store, such as a CA's key in `/tmp`.

Move or delete it, and replace it if others could have read it.
Severity: high, or medium if it is encrypted or hashed.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.tree import parent
from ..case import Case, Flag, each
from ..changes import Ref
from ..secret_places import (
    described,
    evidence_for,
    is_guarded,
    is_proper_store,
    is_record,
    is_served,
    new_secrets,
    significance,
)

_MAX_FINDINGS_PER_FOLDER = 10


def check(case: Case) -> Iterator[Flag]:
    strays: dict[str, list[Flag]] = {}
    for path, file, secrets in new_secrets(case):
        secrets = [secret for secret in secrets if not is_proper_store(case, path, secret)]
        if not secrets or is_record(case, path):
            continue
        evidence = evidence_for(case, secrets) | {"added": path not in case.baseline.files}
        guarded = all(map(is_guarded, secrets))
        message = f"It holds {described(secrets)}, {_place(case, path)}.{significance(evidence)}"
        flag = Flag(path, "medium" if guarded else "high", message, [("files", path)], evidence, at=file.ctime)
        # A proper store is one that the result reads, and a removal can show that it does.
        if evidence["added"] and not (places.is_temporary(path) or is_served(case, path)):
            flag.about, flag.if_it_can_go = each("secrets", path), "medium" if guarded else "high"
            flag.is_marked = True
        strays.setdefault(parent(path), []).append(flag)
    for folder, flags in strays.items():
        flags[0].covers = [*flags[0].covers, *_workshop(case, folder, {flag.subject for flag in flags})]
        shown, rest = flags[:_MAX_FINDINGS_PER_FOLDER], flags[_MAX_FINDINGS_PER_FOLDER:]
        yield from shown
        if rest:
            paths = [flag.subject for flag in rest]
            yield Flag(
                folder,
                "high",
                f"{len(rest)} more files in it hold secrets.",
                [("files", it) for it in paths],
                {"files": paths[:50]},
            )


def _place(case: Case, path: str) -> str:
    if places.is_temporary(path):
        return "in a temporary folder"
    return "in a served folder" if is_served(case, path) else "outside any proper store"


def _workshop(case: Case, folder: str, strays: set[str]) -> list[Ref]:
    """A new folder with nothing but the key and what was made along with it is part of the same act."""
    inside = case.tree.below(folder)
    if folder in case.baseline.files or not all(path in strays or places.goes_with_key(path) for path in inside):
        return []
    return [("files", path) for path in (folder, *inside)]
