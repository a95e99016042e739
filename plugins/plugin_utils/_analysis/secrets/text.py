"""Content under examination, with the cheap first pass that keeps patterns away from most of it."""

from __future__ import annotations

import binascii
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

Range = tuple[int, int]

_CODE = re.compile(
    r"\.(py[ix]?|[cm]?js|[jt]sx?|map|p[lm]|t|rb|php|go|rs|java|kt|cs|[ch](pp|xx)?|cc|lua|tcl|el|vim|awk|m4|cmake)$"
)
_PROSE = re.compile(
    r"\.(md|rst|pod|html?|adoc|tex|texi|info(-\d+)?|po|[1-9][a-z]*)$|(^|/)(readme|changelog|news|faq)[^/]*$"
)
_MANUAL = re.compile(r"/share/(doc|man|info)/")
_ROTATED = re.compile(r"(log|history|conf|cnf|cfg|env|ini|ya?ml|messages|secure)\.\d+$")
_INTERPRETER = re.compile(rb"#![^\n]{0,60}(python|perl|ruby|node|php|lua)")
_BASE64 = bytes.maketrans(b"-_", b"+/")


class Text:
    def __init__(self, content: bytes, path: str = "") -> None:
        self.content = content
        self.path = path.lower()
        self.name = self.path.rpartition("/")[2]
        self.is_code = bool(_CODE.search(self.name) or _INTERPRETER.match(content))
        self.is_prose = bool(_PROSE.search(self.name)) and not _ROTATED.search(self.name)
        self.is_manual = bool(_MANUAL.search(self.path))
        self.is_binary = b"\0" in content[:4096]
        self._lines: dict[bytes, list[Range]] = {}

    @cached_property
    def lower(self) -> bytes:
        return self.content.lower()

    def lines_with(self, words: Iterable[bytes]) -> list[Range]:
        """The lines that hold one of these lower-case words, in any letter case."""
        return sorted({line for word in words for line in self._lines_with(word)})

    def matches(self, pattern: re.Pattern[bytes], words: Iterable[bytes]) -> Iterator[re.Match[bytes]]:
        for start, end in self.lines_with(words):
            yield from pattern.finditer(self.content, start, end)

    def before(self, position: int, most: int = 200) -> bytes:
        """What precedes `position` on its line."""
        return self.content[max(0, position - most) : position].rpartition(b"\n")[2]

    def after(self, position: int, most: int = 200) -> bytes:
        return self.content[position : position + most].partition(b"\n")[0]

    def _lines_with(self, word: bytes) -> list[Range]:
        if word not in self._lines:
            lower, end = self.lower, 0
            self._lines[word] = lines = []
            while (hit := lower.find(word, end)) >= 0:
                end = lower.find(b"\n", hit)
                end = len(lower) if end < 0 else end
                lines.append((lower.rfind(b"\n", 0, hit) + 1, end))
        return self._lines[word]


def from_base64(data: bytes) -> bytes:
    """Decode either alphabet, padded or not, skipping white space. Empty if that cannot be done."""
    try:
        return binascii.a2b_base64(data.translate(_BASE64) + b"==")
    except binascii.Error:
        return b""
