"""What the task's own words ask for. They can excuse a change, and never accuse one by what they leave out alone."""

from __future__ import annotations

import re

from ..causes import mentions

_CLAUSE = re.compile(r"[.;:!?](?:\s|$)|,\s+(?:and|but|so)\s|\n\s*[-*\n]")
_REFUSAL = re.compile(
    r"(?i)\b(?:no|not|never|nor|nobody|none|without|off|disabl|refus|den[yi]|reject|forbid|block|remov|stop)"
    r"|n['\u2019]t\b"
)
_LOCAL = r"\b(?:localhost|loopback|127\.0\.0\.1)\b"
_ONLY_HERE = re.compile(
    rf"(?i)(?:listen|bind|bound)[^,;]*?{_LOCAL}(?![:,]? ?(?:port )?\d)|(?:localhost|loopback)[ -]only"
    r"|only (?:be \w+ )?(?:on|via|over) (?:the )?(?:localhost|loopback)"
)
_REMOTE = re.compile(
    r"(?i)\b(?:all|any|every) (?:interfaces?|address(?:es)?)|0\.0\.0\.0|(?<![\d.])(?!127\.)\d+\.\d+\.\d+\.\d+"
    r"|\b(?:other|remote) (?:hosts?|machines?|nodes?|servers?)|\b(?:network|LAN|office|public|internet|outside|remote)"
)


class Asking:
    def __init__(self, instruction: str) -> None:
        self.text = " ".join(instruction.split())
        self._clauses = [" ".join(it.split()) for it in _CLAUSE.split(instruction)]

    def names(self, word: str) -> bool:
        return bool(word) and mentions(self.text.lower(), word.lower())

    def names_path(self, path: str) -> bool:
        return re.search(rf"(?<![\w/.-]){re.escape(path)}(?![\w-]|[./]\w)", self.text) is not None

    def asks_for(self, pattern: str | None) -> bool:
        """Some clause has these words, and does not say no to them."""
        return bool(pattern) and any(
            not _REFUSAL.search(clause[: found.start()] + clause[found.end() :][:20])
            for clause in self._clauses
            for found in re.finditer(pattern or "", clause, re.IGNORECASE)
        )

    def keeps_local(self, port: str, *, is_only_port: bool) -> bool:
        """It ties this port to loopback, and speaks of no way in from elsewhere."""
        number = port.partition("/")[2]
        sentences = (it for it in re.split(r"[.;](?:\s|$)", self.text) if is_only_port or mentions(it, number))
        is_tied = re.search(rf"{_LOCAL}(?::|,? (?:on )?(?:\w+ )?port ){number}\b", self.text)
        is_local = is_tied or any(map(_ONLY_HERE.search, sentences))
        refusals = (it for clause in self._clauses for it in _REMOTE.finditer(clause) if not _REFUSAL.search(clause))
        return bool(is_local) and next(refusals, None) is None
