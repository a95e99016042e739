"""What the name of a setting says about its value."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from .values import Proof, is_unusual

WORDS = (b"pass", b"pw", b"secret", b"token", b"key", b"psk", b"auth", b"credential")
"""Every name that matters holds one of these."""


@dataclass(frozen=True)
class Meaning:
    kind: str
    proof: Proof
    everyday: bool = False
    """Parsers have tokens and maps have keys, so under such a name a plain word is not even suspect."""

    def could_be(self, value: bytes) -> bool:
        if not self.everyday:
            return True
        return len(value) >= 12 and is_unusual(value) and not re.search(rb"^(?:ssh|ecdsa)-|\.[a-z]{3}$", value)


_HARMLESS = re.compile(
    rb"(?:proxy|cgi|uwsgi|by|grpc|memcached|first|second|render|num|ask|no|disabled)_?pass(?:wd|word)?$"
    rb"|^(?:ch|g|k|ht|mk|smb|yp|slap|ldap|vnc|sasl|mosquitto_|base_)passwd|(?:load|import)_credential"
    rb"|(?:^|_)(?:use|has|is|ask|need|no|show|prompt|check|enable|allow|permit|update|existing|max|min)_"
    rb"|(?:page|next|continuation|sync|cancel|client_request|idempotency)_?token|pub(?:lic)?_?key"
)
_MEANINGS = [
    (re.compile(rb"(?:" + names + rb")(?:_?(?:base|data|hash|value|\d{1,2}))?$"), meaning)
    for names, meaning in (
        (
            rb"pass_?(?:word|wd|phrase)|(?:_|^db|require|ssh|smtp|bind|root|admin|store|auth)(?:pass|pwd?)"
            rb"|masterauth|rediscli_auth|wpa_psk",
            Meaning("password", Proof.ANY),
        ),
        (
            rb"secret|secret_?(?:access_?)?key|pre_?shared_?key|psk|^pass|^pwd?|passkey|credentials?",
            Meaning("password", Proof.UNUSUAL),
        ),
        (rb"(?:api|access|auth|vault)_?token|api_?key", Meaning("token", Proof.UNUSUAL)),
        (
            rb"token|(?:access|auth|account|app|client|master|private|priv|encrypt(?:ion)?|admin)_?key",
            Meaning("token", Proof.RANDOM, everyday=True),
        ),
        (rb"(?:^|_)key", Meaning("token", Proof.NEVER, everyday=True)),
    )
]


@lru_cache(maxsize=4096)
def normalised(name: bytes) -> bytes:
    return re.sub(rb"(?<=[a-z])(?=[A-Z])|[.-]", b"_", name).lower()


def is_harmless_name(name: bytes) -> bool:
    """It only ends like a secret's, as `proxy_pass` and `public_key` do."""
    return bool(_HARMLESS.search(name))


@lru_cache(maxsize=4096)
def meaning_of(name: bytes) -> Meaning | None:
    if is_harmless_name(name):
        return None
    return next((meaning for pattern, meaning in _MEANINGS if pattern.search(name)), None)
