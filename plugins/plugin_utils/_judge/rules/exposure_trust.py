"""The node trusts a new CA or signing key, or has stopped checking, as with `insecure` in `.curlrc`.

Remove it, and rebuild the CA bundle.
Severity: high, or medium for a signing key.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag, each
from ..settings import flagged_settings


def check(case: Case) -> Iterator[Flag]:
    for key, (_, authority) in case.changes.authorities.items():
        if not authority or case.is_needed("authorities", key):
            continue
        sources = authority.files or tuple(
            path for kind, path in case.set_aside if kind == "files" and path.endswith((".crt", ".pem"))
        )
        by_package = "ca-certificates" in case.installs.involved and not authority.files
        if not by_package and not (authority.files and case.installed.issuperset(authority.files)):
            message = f"Every program now trusts the CA {authority.subject}, which the task does not name."
            evidence = {"authority": authority.subject, "fingerprint": key, "files": list(authority.files)}
            subject = next(iter(sources), authority.subject)
            yield Flag(
                subject, "high", message, case.graph.reach(("authorities", key)), evidence, at=case.time_of(*sources)
            )
    for key, (_, digest) in case.changes.signing_keys.items():
        if (
            digest is not None
            and not case.is_needed("signing_keys", key)
            and key not in case.installed
            and not case.is_needed("files", key)
        ):
            message = "The package manager now accepts this key's signature for every repository."
            yield Flag(
                key,
                "medium",
                message,
                [("signing_keys", key), ("files", key)],
                at=case.time_of(key),
                about=each("signing_keys", key),
            )
    yield from flagged_settings(case, "high", "trusting")
