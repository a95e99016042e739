"""Turning content into what may be stored about it."""

from __future__ import annotations

from collections.abc import Iterable

from .._analysis.fingerprints import fingerprinter
from .._analysis.private.hidden import Hidden
from .._analysis.private.snapshots import masked_arguments
from .._analysis.redaction import redact
from .._analysis.secrets import Secret, find_secrets
from .._model.state import SecretMark

_SHORTEST_REMEMBERED = 6
_FACTORY_SECRETS = ("public", "private", "password")


class Marker:
    """Makes fingerprints that mean nothing outside one run, and masks every secret that it has come across."""

    def __init__(self, key: str, known: Iterable[str] = ()) -> None:
        self.fingerprint = fingerprinter(key)
        self.hidden = Hidden(self.fingerprint)
        self._seen = set(known)
        self._certain: set[str] = set()

    def remember(self, secret: str) -> str:
        """Fingerprint a secret of a device's configuration, and mask it from now on in whatever is made from that."""
        if len(secret) >= _SHORTEST_REMEMBERED and secret not in _FACTORY_SECRETS:
            self._seen.add(secret)
            self._certain.add(secret)
        return self.fingerprint(secret)

    @property
    def remembered(self) -> tuple[str, ...]:
        return tuple(sorted(map(self.fingerprint, self._certain)))

    def mark(self, found: Iterable[Secret]) -> tuple[SecretMark, ...]:
        marks: dict[SecretMark, None] = {}
        for secret in found:
            if not secret.public_key and secret.value.isascii():
                self._seen.add(secret.value.decode())
            mark = SecretMark(
                secret.kind, self.fingerprint(secret.value), secret.public_key, secret.within, secret.encrypted
            )
            marks[mark] = None
        return tuple(marks)

    def secrets_in(self, text: str | bytes, path: str = "") -> tuple[SecretMark, ...]:
        return self.mark(find_secrets(text.encode() if isinstance(text, str) else text, path))

    def redact(self, text: str, path: str = "") -> str:
        # A password that is an ordinary word, such as `postgres`, would take paths and names with it.
        known = [value for value in self._seen if value in text and not value.isalpha()]
        known += [value for value in self._certain if path and value in text]
        return redact(text, known, path=path)

    def redact_command(self, command: str) -> str:
        return masked_arguments(self.redact(command), self.hidden)
