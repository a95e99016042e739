"""What a scan returns."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Secret:
    kind: str
    """`private_key`, `pgp_key`, `wireguard_key`, `symmetric_key`, `token`, `password` or `password_hash`."""
    value: bytes = field(repr=False)
    """The same bytes for the same secret in any encoding. Keep a keyed digest of it, never the value."""
    public_key: str | None = None
    """For a key whose public half can be had: SHA-256 of its SubjectPublicKeyInfo, in hex."""
    within: str = ""
    """The archive members and wrappings around it, outermost first, as in `gzip > ca/ca.key > base64`."""
    encrypted: bool = False
    line: int | None = None
    """The line of the scanned content, from 1. None in binary content and archives."""


@dataclass(frozen=True)
class Certificate:
    public_key: str
    """Comparable with `Secret.public_key`."""
    fingerprint: str
    """SHA-256 of the certificate, in hex."""
    subject: str
    issuer: str
    is_ca: bool


@dataclass(frozen=True)
class Scan:
    secrets: list[Secret]
    unread: list[str]
    """Each part that was not looked at, and why. Unless this is empty, there may be more secrets."""


@dataclass(frozen=True)
class Span:
    """A stretch of text that redaction masks. Without `secret` it is only suspect, and is not reported."""

    start: int
    end: int
    secret: Secret | None = None
