"""Knowing again, by their fingerprints, the values that were masked in private files."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..secrets.values import MASK_TEXT
from .lines import TAG_LENGTH, Fingerprint, Masker, stand_in
from .words import is_like_password

_TAG = re.compile(rf"(?<=\[redacted\]~)[0-9a-f]{{{TAG_LENGTH}}}")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_KEY = re.compile(r"[A-Za-z_][\w.-]*")
# A password may hold any of the characters that elsewhere end it.
_CANDIDATES = [
    re.compile(rf"(?<![^\s{ends}])[^\s{ends}]{{8,200}}+(?:=*+)")
    for ends in ("", "\"'", "\"'`=<>", r"\"'`=<>:,;()\[\]{}@\\")
]


def has_stand_in(text: str) -> bool:
    return f"{MASK_TEXT}~" in text


class Hidden:
    def __init__(self, fingerprint: Fingerprint) -> None:
        self.fingerprint = fingerprint
        self._tags: set[str] = set()
        self._lines: set[str] = set()
        self._keys: set[str] = set()

    def learn(self, masked: str) -> None:
        for line in filter(has_stand_in, _LINE.findall(masked) if has_stand_in(masked) else ()):
            self._tags.update(_TAG.findall(line))
            if not line.startswith(("#", ";", "//")):
                self._lines.add(line)
                self._keys.add(_first_word(line.partition(MASK_TEXT)[0]))

    def words_in(self, text: str) -> set[str]:
        """Those that look like a password. A plain word may mean something else in another place."""
        found = {word for pattern in _CANDIDATES for word in pattern.findall(text)} if self._tags else set()
        found |= {word.rstrip(".,;") for word in found} | {word[2:] for word in found if word[0] == "-"}
        return {word for word in found if self.fingerprint(word)[:TAG_LENGTH] in self._tags and is_like_password(word)}

    def mask_words(self, text: str) -> str:
        for word in sorted(self.words_in(text), key=lambda word: (-len(word), word)):
            text = re.sub(f"(?<!/){re.escape(word)}", stand_in(self.fingerprint(word)), text)  # a path must stay one
        return text

    def mask_lines(self, text: str, but: Iterable[str] = ()) -> str:
        """Lines that were copied from a private file."""
        masker, old = Masker(self.fingerprint), set(map(str.strip, but))

        def line(found: re.Match[str]) -> str:
            if found[0] in old or _first_word(found[0]) not in self._keys:
                return found[0]
            return shown if (shown := masker.text(found[0])) in self._lines else found[0]

        return _LINE.sub(line, text) if self._lines else text


def _first_word(line: str) -> str:
    return found[0] if (found := _KEY.search(line)) else ""
