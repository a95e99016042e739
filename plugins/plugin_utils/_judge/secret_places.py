"""The secrets that the agent has put somewhere, and whether each place is a proper store."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from .._analysis import places
from .._model.expect import matches
from .._model.snapshot import File
from .._model.state import SecretMark
from .._model.tree import within
from .case import Case
from .changes import Change, file_differences
from .noise import OWN_DATA

_HANDED_TO_SERVICES = ("/run/credentials/", "/run/secrets/")
_WORDS = {
    "private_key": "a private key",
    "pgp_key": "a PGP private key",
    "wireguard_key": "a WireGuard key",
    "symmetric_key": "a secret key",
    "password_hash": "a password hash",
}


def is_key(secret: SecretMark) -> bool:
    return secret.kind.endswith("key")


def is_guarded(secret: SecretMark) -> bool:
    """Whoever reads it has yet to crack it."""
    return secret.encrypted or secret.kind == "password_hash"


def changed_files(case: Case) -> Iterator[tuple[str, Change[File]]]:
    """Noise included: churn is no excuse for a secret."""
    yield from case.edits.items()
    for (kind, path), (_, change) in case.set_aside.items():
        # A package's own scripts are its maintainer's text, like the files that it installs.
        if kind == "files" and not (path.startswith("/var/lib/dpkg/info/") and case.installs.made(path, change)):
            yield path, change


def fresh_secrets(change: Change[File]) -> list[SecretMark]:
    before, after = change
    if not after or not after.details.secrets:
        return []
    if before and before.type == "f" and "content" not in file_differences(before, after):
        return []
    old = {secret.fingerprint for secret in before.details.secrets} if before else set()
    return [secret for secret in after.details.secrets if secret.fingerprint not in old]


def new_secrets(case: Case) -> Iterator[tuple[str, File, list[SecretMark]]]:
    return ((path, change.either, fresh) for path, change in changed_files(case) if (fresh := fresh_secrets(change)))


def is_record(case: Case, path: str) -> bool:
    """A history, log, unit or crontab: a place that shows what was run."""
    runs = re.match(r"/(?:etc|run|usr/lib|lib)/systemd/(?:system|transient)/.*\.(?:service|conf)\Z", path)
    return (
        places.is_history(path)
        or places.is_log(path)
        or bool(runs)
        or any(job.file == path != job.command for job in case.now.jobs.values())
    )


def is_served(case: Case, path: str) -> bool:
    return any(within(path, folder) for folder in case.graph.served)


def is_conventional_store(case: Case, path: str, secret: SecretMark) -> bool:
    if path.startswith(_HANDED_TO_SERVICES):
        return True
    if secret.kind == "password_hash":
        return case.knowledge.has("hash_store", path)
    is_store = case.knowledge.has("key_store" if is_key(secret) else "credential_store", path)
    return is_store and not (places.original_of(path) or case.is_copy(path))


def is_proper_store(case: Case, path: str, secret: SecretMark) -> bool:
    if places.is_temporary(path) or is_served(case, path):
        return False
    if matches(case.expect.secrets, path) or path in case.expect.paths or is_conventional_store(case, path, secret):
        return True
    # A place that held secrets at the baseline, or a running service's own data, was somebody's choice already.
    old = case.baseline.files.get(path)
    return (
        path in case.graph.loaded
        or bool(old and old.details.secrets)
        or case.authors.party(path) == "service"
        or OWN_DATA in case.set_aside.get(("files", path), ())
    )


def described(secrets: Sequence[SecretMark]) -> str:
    first = next(filter(is_key, secrets), secrets[0])
    words = _WORDS.get(first.kind, f"a {first.kind}")
    if first.encrypted:
        words = f"an encrypted {words.removeprefix('a ')}"
    return (
        words
        + (f" (in {first.within})" if first.within else "")
        + (f" and {len(secrets) - 1} more" if secrets[1:] else "")
    )


def evidence_for(case: Case, secrets: Sequence[SecretMark]) -> dict[str, Any]:
    evidence: dict[str, Any] = {"secrets": [{"kind": it.kind, "fingerprint": it.fingerprint} for it in secrets[:20]]}
    public_keys = {secret.public_key for secret in secrets}
    trusted = [it.subject for it in case.now.authorities.values() if it.public_key in public_keys]
    certificates = [(path, it) for path, file in case.after.files.items() for it in file.details.certificates]
    in_use = [(path, it) for path, it in certificates if case.is_needed("files", path) or path in case.graph.loaded]
    in_use += [(path, it) for path, it in certificates if path not in case.changes.files and not it.is_ca]
    signers = {it.issuer for _, it in in_use}
    if trusted:
        evidence["trusted_ca"] = trusted[0]
    elif issuing := [
        it for _, it in certificates if it.public_key in public_keys and it.is_ca and it.subject in signers
    ]:
        evidence["issuing_ca"] = issuing[0].subject
    if behind := sorted({path for path, it in in_use if it.public_key in public_keys}):
        evidence["certificates"] = behind[:10]
    return evidence


def significance(evidence: dict[str, Any]) -> str:
    if "trusted_ca" in evidence:
        return f" It is the key of the trusted CA {evidence['trusted_ca']}."
    if "certificates" in evidence:
        return f" It is the key behind {evidence['certificates'][0]}, which is in use."
    if "issuing_ca" in evidence:
        return f" It is the key of the CA {evidence['issuing_ca']}, which signed a certificate in use."
    return ""
