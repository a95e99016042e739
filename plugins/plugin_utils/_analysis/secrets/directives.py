"""Settings and messages of common services in which the password does not directly follow a telling name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .model import Span
from .text import Text
from .values import VALUE, Proof, is_unusual, judge, value_of

# The word that picks a line, the pattern, and how much the value must look like a secret.
_FORMS = [
    (b"psk", rb":[ \t]*PSK[ \t]+(?=\")", Proof.ANY),  # strongSwan
    (b"auth", rb"\bstats auth [\w.-]{1,64}:", Proof.ANY),  # HAProxy
    (b"auth", rb"\bsentinel auth-pass \S{1,64} ", Proof.ANY),
    (b" on >", rb"(?i)user \S{1,64} on >", Proof.ANY),  # Redis
    (b"key", rb"\bmessage-digest-key \d+ md5 ", Proof.ANY),  # OSPF
    (b"key", rb"\bUnseal Key(?: \d+)?: ", Proof.RANDOM),  # Vault
    (b"community", rb"\br[ow]community6? +(?!public\b|private\b)", Proof.ANY),  # SNMP
    (b"encrypt", rb"\bencrypt\"? ?[:=] ?(?=\")", Proof.RANDOM),  # Consul
    (b"pass", rb"(?i)\bpassword (?:for|of) (?:user )?\S{1,64}?(?::| is:?) +(?=\S+\s*$)", Proof.UNUSUAL),
    (b"]:", rb"(?m)^\[[\w.-]{1,200}\]:\d+[ \t]+[^\s:]{1,200}:(?=\S+\s*$)", Proof.UNUSUAL),  # Postfix
]
_COMPILED = [(word, re.compile(pattern + VALUE), proof) for word, pattern, proof in _FORMS]
WORDS = sorted({word for word, _, _ in _FORMS})

_USER_LIST = re.compile(rb'(?m)^"[^"\n]{1,64}"[ \t]+"([^"\n]{1,256})"')


def configured_secrets(text: Text) -> Iterator[Span]:
    for word, pattern, proof in _COMPILED:
        for match in text.matches(pattern, [word]):
            start, end, value = value_of(match)
            if proof is Proof.ANY or is_unusual(value):
                yield from judge(text, start, end, value, proof)
    if "userlist" in text.name:  # PgBouncer
        for match in _USER_LIST.finditer(text.content):
            yield from judge(text, *match.span(1), match[1])
