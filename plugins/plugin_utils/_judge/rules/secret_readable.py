"""Others can read a secret in a proper store, as after `chmod 644` on a server's key.

Give it to the service's group, with mode 0640.
Severity: high, or less if a folder or a passphrase guards it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.finding import Severity
from ..._model.snapshot import File
from ..._model.state import SecretMark
from ..._model.tree import ancestors
from ..case import Case, Flag, each
from ..changes import Change
from ..secret_places import (
    changed_files,
    described,
    evidence_for,
    fresh_secrets,
    is_conventional_store,
    is_guarded,
    is_key,
    is_record,
    significance,
)

_EVERYBODY = ("users", "nogroup", "staff")
_ACCOUNT_KINDS = ("users", "daemon_users", "groups")


def check(case: Case) -> Iterator[Flag]:
    for path, change in changed_files(case):
        file = change.after
        if path.startswith("/run/credentials/"):  # systemd lends them to the unit's account through an ACL
            continue
        if not file or not file.details.secrets or is_record(case, path):
            continue
        who, secrets = _opened(case, change, file)
        conventional = any(is_conventional_store(case, path, secret) for secret in secrets)
        grave = conventional or any(map(is_key, secrets))
        shielded = _is_shielded(case, path)
        if not secrets or (shielded and not grave):
            continue
        severity: Severity = "high" if grave and not shielded else "medium"
        if all(map(is_guarded, secrets)) and not conventional:
            severity = "low"
        how = f"only its folder keeps {who} from reading it" if shielded else f"{who} can read it"
        evidence = evidence_for(case, secrets) | {"mode": f"{file.mode:04o}"}
        message = f"It holds {described(secrets)}, and {how} (mode {file.mode:04o}).{significance(evidence)}"
        # A service chooses the modes of its own files.
        weight = case.for_review(severity) if case.authors.party(path) == "service" else severity
        yield Flag(path, weight, message, [("files", path)], evidence, at=file.ctime, about=each("files", path))


def _opened(case: Case, change: Change[File], file: File) -> tuple[str, list[SecretMark]]:
    """Who can read secrets that they could not read before, and which."""
    before = change.before
    if _is_open_to_all(case, file):
        was_open = before and _is_open_to_all(case, before)
        return "every user", fresh_secrets(change) if was_open else list(file.details.secrets)
    gained = _acl_readers(case, file) - (_acl_readers(case, before) if before else set())
    strangers = sorted(name for name in gained if not any(case.is_needed(kind, name) for kind in _ACCOUNT_KINDS))
    return (f"{strangers[0]}, through an ACL,", list(file.details.secrets)) if strangers else ("", [])


def _is_open_to_all(case: Case, file: File) -> bool:
    everybody = {case.now.groups[name].gid for name in _EVERYBODY if name in case.now.groups}
    return bool(file.mode & 0o004 or (file.mode & 0o040 and file.gid in everybody))


def _acl_readers(case: Case, file: File) -> set[str]:
    """With an ACL, the mode's group bits are its mask."""
    if not file.mode & 0o040:
        return set()
    groups = {group.gid: name for name, group in case.now.groups.items()}
    entries = re.findall(r"(?:^|,)(user|group):(\d+):r", file.details.acl)
    return {
        case.user_name(int(number)) if kind == "user" else groups.get(int(number), number) for kind, number in entries
    }


def _is_shielded(case: Case, path: str) -> bool:
    folders = (case.after.files.get(folder) for folder in ancestors(path))
    return any(folder and not folder.mode & 0o001 for folder in folders)
