"""Certificates, so that a stray key can be matched with what it signs or serves."""

from __future__ import annotations

import hashlib
from contextlib import suppress

from cryptography import x509

from .armour import blocks, readings
from .keys import der_size, fingerprint, tolerating_bad_keys
from .model import Certificate
from .text import from_base64


def find_certificates(content: bytes) -> list[Certificate]:
    """Each certificate of a DER file, or in PEM form anywhere in `content`, once."""
    encoded = [content] + [
        from_base64(next(readings(content[block.start : block.end])))
        for block in blocks(content)
        if block.label.endswith(b"CERTIFICATE")
    ]
    found = (_certificate(der[: der_size(der)]) for der in encoded if der.startswith(b"\x30"))
    return list(dict.fromkeys(filter(None, found)))


def _certificate(der: bytes) -> Certificate | None:
    with tolerating_bad_keys(), suppress(x509.InvalidVersion):
        certificate = x509.load_der_x509_certificate(der)
        return Certificate(
            public_key=fingerprint(certificate.public_key()),
            fingerprint=hashlib.sha256(der).hexdigest(),
            subject=certificate.subject.rfc4514_string(),
            issuer=certificate.issuer.rfc4514_string(),
            is_ca=_is_ca(certificate),
        )
    return None


def _is_ca(certificate: x509.Certificate) -> bool:
    try:
        return certificate.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    except (x509.ExtensionNotFound, x509.DuplicateExtension, x509.UnsupportedGeneralNameType, ValueError):
        # Version 1 has no extensions, and OpenSSL takes such a certificate for a root if it signed itself.
        return certificate.version is x509.Version.v1 and certificate.subject == certificate.issuer
