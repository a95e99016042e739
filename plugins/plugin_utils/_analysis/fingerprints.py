"""Fingerprints, which let values be compared within one run and mean nothing outside it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable


def fingerprinter(key: str) -> Callable[[bytes | str], str]:
    raw_key = bytes.fromhex(key)[:64]

    def fingerprint(value: bytes | str) -> str:
        raw = value.encode(errors="surrogatepass") if isinstance(value, str) else value
        return hashlib.blake2b(raw, key=raw_key, digest_size=10).hexdigest()

    return fingerprint
