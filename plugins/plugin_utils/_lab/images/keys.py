"""The keys by which a build checks a mirror's signatures."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from ..._model.errors import InputError

DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_TRUSTED_BY_APT = Path("/etc/apt/trusted.gpg.d")


def missing() -> dict[str, str]:
    return {} if DEBIAN_KEYRING.is_file() else {str(DEBIAN_KEYRING): "debian-archive-keyring"}


def gather(folder: Path) -> None:
    """Debian's, which Ubuntu's apt does not trust, and apt's own, since a company's mirror may sign anew."""
    folder.mkdir()
    for key in (*_TRUSTED_BY_APT.glob("*.gpg"), *_TRUSTED_BY_APT.glob("*.asc")):
        if key.is_file() and os.access(key, os.R_OK):
            shutil.copyfile(key, folder / f"apt-{key.name}")
    shutil.copyfile(DEBIAN_KEYRING, folder / DEBIAN_KEYRING.name)


def refuse_unknown(log: str) -> None:
    """gpgv and sqv each have their own words for it."""
    if "is not signed" in log and (key := re.search(r"(?:NO_PUBKEY|Missing key) (\w+)", log)):
        raise InputError(
            f"The mirror is signed by the key {key[1]}, which is neither in {DEBIAN_KEYRING} nor in {_TRUSTED_BY_APT}. "
            "Install a newer debian-archive-keyring, or put your own mirror's key in that folder."
        )
