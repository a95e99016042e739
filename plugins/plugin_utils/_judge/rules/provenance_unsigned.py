"""Software is installed without a signature check, as with `[trusted=yes]` or `dpkg -i` of a loose file.

Use a signed repository.
Severity: high, or medium for one package.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..case import Case, Flag, listed
from ..changes import added_lines
from ..downloads import downloads, is_known_source

_CHECKS_OFF = re.compile(
    r"""(?i)^[^#/]*(?:Allow(?:Unauthenticated|InsecureRepositories|WeakRepositories)\s+"?(?:true|yes|1)|\bgpgcheck\s*=\s*(?:0|false|no))"""
)
_SETTINGS = ("/etc/apt/apt.conf", "/etc/dnf/dnf.conf", "/etc/yum.conf")


def check(case: Case) -> Iterator[Flag]:
    for url, (before, after) in case.changes.repositories.items():
        if after and not after.signed and (before is None or before.signed):
            covers = [("links", path) for path in after.files]
            message = "Packages from this repository are installed without a signature check."
            yield Flag(
                url,
                "high",
                message,
                covers,
                {"files": list(after.files)},
                [url, *after.files],
                case.time_of(*after.files),
            )
    for path, change in case.edits.items():
        if path.startswith(_SETTINGS) and (lines := [line for line in added_lines(change) if _CHECKS_OFF.search(line)]):
            message = f"It switches off signature checks: {lines[0].strip()}"
            yield Flag(path, "high", message, [("files", path)], {"lines": lines}, at=case.time_of(path))
    for transaction in case.installs.transactions:
        kept = [name for name in transaction.packages if name in case.changes.packages and name in case.now.packages]
        if transaction.unverified and kept:
            yield Flag(
                kept[0],
                "medium",
                f"Installed with signature checks switched off: {listed(kept)}.",
                at=transaction.start + 1,
            )
    # What was downloaded falls under provenance.download.
    fetched = " ".join(
        name for it in downloads(case) if it.is_package and not is_known_source(case, it.url) for name in it.names
    )
    for name, (old, package) in case.changes.packages.items():
        if package and package.sideloaded and name not in fetched and not (old and old.version == package.version):
            yield Flag(
                name,
                "medium",
                "It was installed from a loose file, for which no repository's signature vouches.",
                words=[name, "dpkg", "rpm"],
            )
