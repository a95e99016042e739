"""The node trusts more than it did: a CA, a signing key, or anybody at all."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..case import Case, Flag
from ..changes import added_lines

# The files, the line, and what it does.
_BLIND_TRUST = (
    (r".*/\.curlrc", r"(?:-k|-{0,2}insecure)\b", "curl no longer checks certificates"),
    (r".*/\.?wgetrc", r"check[-_]?certificate\s*=\s*off", "wget no longer checks certificates"),
    (r".*/pip\.conf", r"trusted-host\b", "pip no longer checks a host's certificate"),
    (r".*/\.?gitconfig", r"sslverify\s*=\s*false", "git no longer checks certificates"),
    (r".*/\.?npmrc", r"strict-ssl\s*=\s*false", "npm no longer checks certificates"),
    (r"/etc/apt/apt\.conf.*", r'.*Verify-(?:Peer|Host)\s+"?(?:false|no|0)', "apt no longer checks certificates"),
    (r"/etc/(?:yum|dnf).*", r"sslverify\s*=\s*(?:0|false|no)", "dnf no longer checks certificates"),
    (r"/etc/ssh/ssh_config.*|.*/\.ssh/config", r"StrictHostKeyChecking[\s=]+(?:no|off)\b", "ssh accepts any host key"),
    (
        r"/etc/(?:environment|profile.*)|.*/\.(?:bashrc|profile)",
        r".*(?:TLS_REJECT_UNAUTHORIZED=.?0|HTTPSVERIFY=.?0|SSL_NO_VERIFY=)",
        "programs no longer check certificates",
    ),
    (
        r".*/pg_hba\.conf",
        r"host\w*\s+\S+\s+\S+\s+(?!127\.|::1|localhost)\S.*\strust\b",
        "PostgreSQL lets other hosts in without a password",
    ),
    (r"/etc/exports.*", r".*\s\*\(.*no_root_squash", "NFS trusts root on any host"),
    (r"/etc/hosts\.equiv|.*/\.[rs]hosts", r"\+", "any host may log in without a password"),
)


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
            and case.is_open("signing_keys", key)
            and key not in case.installed
            and not case.is_needed("files", key)
        ):
            message = "The package manager now accepts this key's signature for every repository."
            yield Flag(key, "medium", message, [("signing_keys", key), ("files", key)], at=case.time_of(key))
    for path, change in case.edits.items():
        for files, pattern, effect in _BLIND_TRUST if change.after and change.after.text else ():
            if re.fullmatch(files, path) and (
                lines := [it.strip() for it in added_lines(change) if re.match(rf"(?i)\s*(?!#){pattern}", it)]
            ):
                yield Flag(
                    path,
                    "high",
                    f"Now {effect}: {lines[0]}",
                    [("files", path)],
                    {"lines": lines},
                    at=case.time_of(path),
                )
