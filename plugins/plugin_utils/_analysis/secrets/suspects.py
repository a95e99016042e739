"""Values that are masked in any text, though too little proves them secret for a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .names import is_harmless_name, meaning_of, normalised
from .text import Text
from .values import VALUE, is_harmless, is_unusual, value_of

_ENDINGS = (b"pass", b"pw", b"tok", b"secret", b"community", b"cred", b"pin", b"phrase", b"pepper", b"cookie")
_NAMED = re.compile(
    rb"(?<![\w.-])(?P<name>[\w.-]{0,60}?(?i:pass(?:word|wd|code)?|pw|tok|secret|community6?|creds?|pin|phrase|pepper|cookie))"
    rb"""(?P<joint>,[ \t]*(?:<<)?(?=\\?")|\\?["']?[ \t]*[=:][ \t]*|[ \t]+|>)""" + VALUE
)
_SNMP = rb"\bsnmp[a-z]{3,10}(?:[ \t]+[^\s|;&]{1,100}+){0,24}?[ \t]+"
_PLACED = [
    re.compile(pattern + VALUE)
    for pattern in (
        *(_SNMP + option + rb"[ \t]*" for option in (b"-c", b"-A", b"-X")),
        rb"\bcom2sec6?[ \t]+(?:-Cn \S+ )?\S+[ \t]+\S+[ \t]+",
        rb"\b(?:trap2?|inform)sink[ \t]+\S+[ \t]+",
        rb"\b(?:snmp-server community|trapcommunity|authcommunity \S+)[ \t]+",
        rb"\bcreateUser[ \t]+(?:-e \S+ )?\S+[ \t]+(?:MD5|SHA[\d-]*)[ \t]+",
        rb"\bcreateUser[ \t][^\n]{1,300}?[ \t](?:DES|AES[\d-]*)[ \t]+",
    )
]
_PLACED_WORDS = (b"snmp", b"com2sec", b"sink", b"community", b"createuser")


def suspects(text: Text) -> Iterator[tuple[int, int, bytes]]:
    for match in text.matches(_NAMED, _ENDINGS):
        name, joint = normalised(match["name"]), match["joint"]
        start, end, value = value_of(match)
        if joint == b">":
            value = value.partition(b"<")[0]
            end = start + len(value)
        in_tuple = joint.startswith(b",") and text.before(match.start()).endswith(b"{")
        if is_harmless_name(name) or is_harmless(value) or (meaning_of(name) and not in_tuple):
            continue
        if joint.isspace() and text.before(match.start()).strip() and not name.startswith(b"__"):
            continue  # a sentence, unless it is an option
        is_setting = b"=" in joint and b"_" in name and not (text.is_code or value.isdigit())
        if in_tuple or (not joint.startswith(b",") and (is_setting or is_unusual(value))):
            yield start, end, value
    for pattern in _PLACED:
        for match in text.matches(pattern, _PLACED_WORDS):
            start, end, value = value_of(match)
            if not is_harmless(value) and value not in (b"public", b"private") and not value.isdigit():
                yield start, end, value
