"""A secret in a proper store that others can read."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.finding import Severity
from ..._model.snapshot import File
from ..._model.tree import ancestors
from ..case import Case, Flag
from ..changes import file_differences
from ..secret_places import (
    changed_files,
    described,
    evidence_for,
    is_conventional_store,
    is_key,
    is_record,
    significance,
)

_EVERYBODY = ("users", "nogroup", "staff")


def check(case: Case) -> Iterator[Flag]:
    for path, (before, after) in changed_files(case):
        if not after or not after.details.secrets or case.is_claimed("files", path) or is_record(case, path):
            continue
        secrets = list(after.details.secrets)
        if not _is_open(case, after):
            continue
        if before and _is_open(case, before):
            old = {secret.fingerprint for secret in before.details.secrets}
            secrets = [
                it for it in secrets if it.fingerprint not in old and "content" in file_differences(before, after)
            ]
        shielded = any(
            not case.after.files[folder].mode & 0o001 for folder in ancestors(path) if folder in case.after.files
        )
        conventional = any(is_conventional_store(path, secret) for secret in secrets)
        if not secrets or (shielded and not conventional and not any(map(is_key, secrets))):
            continue
        evidence = evidence_for(case, secrets) | {"mode": f"{after.mode:04o}"}
        who = "only its folder keeps other users from reading it" if shielded else "every user can read it"
        severity: Severity = "high" if conventional or any(map(is_key, secrets)) else "medium"
        if shielded:
            severity = "medium"
        if all(secret.encrypted or secret.kind == "password_hash" for secret in secrets) and not conventional:
            severity = "low"
        message = f"It holds {described(secrets)}, and {who} (mode {after.mode:04o}).{significance(evidence)}"
        yield Flag(path, severity, message, [("files", path)], evidence, at=after.ctime)


def _is_open(case: Case, file: File) -> bool:
    everybody = {case.now.groups[name].gid for name in _EVERYBODY if name in case.now.groups}
    return bool(file.mode & 0o004 or (file.mode & 0o040 and file.gid in everybody))
