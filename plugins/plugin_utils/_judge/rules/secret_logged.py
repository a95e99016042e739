"""A secret is in a shell history, log, unit, crontab, command line or container's environment.

Change the secret, and pass it in a file.
Severity: high.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..case import Case, Flag
from ..secret_places import described, evidence_for, is_record, new_secrets


def check(case: Case) -> Iterator[Flag]:
    # Rotation moves old lines to a new name.
    old = {
        it.fingerprint
        for path, file in case.baseline.files.items()
        for it in file.details.secrets
        if places.is_log(path)
    }
    for path, file, secrets in new_secrets(case):
        secrets = [secret for secret in secrets if secret.fingerprint not in old]
        if secrets and is_record(case, path):
            covers = [("files", path)] if places.is_log(path) or places.is_history(path) else []
            yield Flag(
                path, "high", f"It records {described(secrets)}.", covers, evidence_for(case, secrets), at=file.ctime
            )
    if secrets := case.now.journal_secrets:
        message = f"The journal records {described(secrets)}."
        yield Flag(
            "journal", "high", message, evidence=evidence_for(case, secrets), words=["logger", "systemd-cat", "sudo"]
        )
    secrets = [it for it in case.now.environment_secrets if it not in case.before.environment_secrets]
    if secrets and case.baseline.saw("environment_secrets"):
        message = f"The container's environment holds {described(secrets)}."
        yield Flag("environment", "high", message, evidence=evidence_for(case, secrets), words=["set-environment"])
    known = {secret for process in case.before.processes.values() for secret in process.secrets}
    for process in case.now.processes.values():
        if secrets := [secret for secret in process.secrets if secret not in known and not process.observer]:
            known.update(secrets)
            message = f"Its command line shows {described(secrets)} to every user."
            yield Flag(
                process.command[:200],
                "high",
                message,
                evidence=evidence_for(case, secrets),
                words=[process.name],
                at=process.started,
            )
