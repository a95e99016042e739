"""Checksums, written as Ansible's `get_url` takes them."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from ..egress.urls import Url

_DIGITS = {"sha256": 64, "sha512": 128}


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    value: str
    """The digest, or the URL of a list that holds it."""

    @classmethod
    def parse(cls, text: str) -> Checksum:
        algorithm, _, value = (part.strip() for part in text.partition(":"))
        if (algorithm := algorithm.lower()) not in _DIGITS:
            raise ValueError("must start with sha256: or sha512:")
        if "://" in value:
            Url.parse(value)
            return cls(algorithm, value)
        if not re.fullmatch(f"[0-9a-fA-F]{{{_DIGITS[algorithm]}}}", value):
            raise ValueError(f"{algorithm}: must be followed by {_DIGITS[algorithm]} hexadecimal digits, or a URL")
        return cls(algorithm, value.lower())

    def __str__(self) -> str:
        return f"{self.algorithm}:{self.value}"

    @property
    def is_list(self) -> bool:
        return "://" in self.value

    def find(self, listing: str, name: str) -> str | None:
        """The digest of the file `name` in a list in GNU's or BSD's form, or in one that is a bare digest."""
        digest, file = f"([0-9a-fA-F]{{{_DIGITS[self.algorithm]}}})", rf"(?:\S*/)?{re.escape(name)}"
        for form in (rf"^{digest} [ *]?{file}\s*$", rf"^\w+ ?\({file}\) ?= {digest}\s*$", rf"\A\s*{digest}\s*\Z"):
            if found := re.search(form, listing, re.MULTILINE):
                return found[1].lower()
        return None

    def of(self, path: Path) -> str:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, self.algorithm).hexdigest()
