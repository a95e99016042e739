"""Masking secrets in text that is to be stored or shown. When in doubt, it masks."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote_from_bytes

from .private.hidden import Hidden
from .private.words import is_name
from .secrets.archives import Budget, format_of
from .secrets.armour import blocks
from .secrets.keys import is_clamped
from .secrets.scanner import spans
from .secrets.suspects import suspects
from .secrets.text import Range, Text, from_base64
from .secrets.values import MASK, is_unusual

_MOST_REPEATED = 200
_MOST_REMEMBERED = 5000
_SHORT = 6
_PIECE = re.compile(rb"\S(?:[^\r\n]*\S)?")
_ENCODED_LINE = re.compile(rb"""(?m)(?<![A-Za-z0-9+/])([A-Za-z0-9+/]{8,77}+={0,2})["', +]{0,4}\r?$""")
_WRAPPING_WIDTHS = (64, 65, 70, 71, 76, 77)  # OpenSSL, OpenSSH and base64, and the same in a diff.
_ENCODED_ARCHIVE = re.compile(rb"(?:H4sI|UEsDB|QlpoO|/Td6WFo|KLUv/)[A-Za-z0-9+/]{20,}+={0,2}")
_KEY_SIZED = re.compile(rb"=(?<=(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{43}=)")
_PUBLIC = re.compile(rb"(?i)pub|peer|sha256")


def redact(text: str, known: Iterable[str | bytes] = (), *, path: str = "") -> str:
    """Mask the value of every secret, and each of `known`. Lines, key names and ordinary text stay.

    Give the `path` of a file's content: a file that holds only a password is known by its name.
    """
    return Redactor(known).mask(text, path=path)


class Redactor:
    """Remembers the secrets that it has masked, and masks them in later text that merely prints them."""

    def __init__(self, known: Iterable[str | bytes] = ()) -> None:
        self.values: set[bytes] = set()
        self.hidden: Hidden | None = None
        """The values of the nodes' private files, which are known only by fingerprint."""
        self._needles: set[bytes] = set()
        for value in known:
            self.add(value)

    def add(self, value: str | bytes) -> None:
        value = _encoded(value) if isinstance(value, str) else value
        if value not in self.values:
            self.values.add(value)
            self._needles.update(_forms(value))

    def mask(self, text: str, *, path: str = "") -> str:
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        content = _encoded(text.removeprefix(mark))
        examined = Text(content.replace(b"\0", b" "), path)
        found, suspect = spans(examined, Budget()), list(suspects(examined))
        values = [span.secret.value for span in found if span.secret]
        values += (value for _, _, value in suspect if not is_name(value.decode(errors="replace")))
        seen = dict.fromkeys(filter(is_unusual, values))
        for value in list(seen)[: _MOST_REPEATED if len(self.values) < _MOST_REMEMBERED else 0]:
            self.add(value)
        ranges = [(span.start, span.end) for span in found] + [(start, end) for start, end, _ in suspect]
        shown = self._masked(content, [*ranges, *_opaque(content, path)])
        return mark + (self.hidden.mask_words(self.hidden.mask_lines(shown)) if self.hidden else shown)

    def mask_known(self, text: str) -> str:
        """Look for nothing new."""
        return self._masked(_encoded(text), [])

    def could_be_in_json(self, document: bytes) -> bool:
        return any(needle in document or _in_json(needle) in document for needle in self._needles)

    def _masked(self, content: bytes, ranges: list[Range]) -> str:
        ranges += (place for needle in self._needles if needle in content for place in _occurrences(content, needle))
        return _masked(content, ranges).decode(errors="surrogatepass")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _in_json(value: bytes) -> bytes:
    return json.dumps(value.decode(errors="replace"))[1:-1].encode()


def _opaque(content: bytes, path: str) -> Iterator[Range]:
    """Base64 that could be a secret and cannot be shown not to be: the middle of a key, an archive, a bare key."""
    public = bytearray(len(content))
    for block in blocks(content):
        if block.opened and block.closed and not block.is_private:
            public[block.start : block.end] = b"\1" * (block.end - block.start)
    for lines in _encoded_paragraphs(content):
        if not public[lines[0].start()] and any(map(_could_be_key_line, lines)):
            yield from (line.span(1) for line in lines)
    for match in _ENCODED_ARCHIVE.finditer(content):
        if not public[match.start()] and format_of(from_base64(match[0][:24])):
            yield match.span()
    name = path.rpartition("/")[2].encode(errors="replace")
    for match in _KEY_SIZED.finditer(content):
        start = match.end() - 44
        label = content[max(0, start - 30) : start].rpartition(b"\n")[2] or (b"" if start else name)
        if not public[start] and is_clamped(from_base64(content[start : match.end()])) and not _PUBLIC.search(label):
            yield start, match.end()


def _encoded_paragraphs(content: bytes) -> Iterator[list[re.Match[bytes]]]:
    """Runs of lines that each end in base64."""
    content = content.replace(b"\\n", b" \n")
    lines: list[re.Match[bytes]] = []
    for match in _ENCODED_LINE.finditer(content):
        if match[1][1:].islower() or match[1].isdigit():
            continue
        if lines and content.count(b"\n", lines[-1].end(), match.start()) > 1:
            yield lines
            lines = []
        lines.append(match)
    if lines:
        yield lines


def _could_be_key_line(match: re.Match[bytes]) -> bool:
    line = match[1]
    if len(line) not in _WRAPPING_WIDTHS or line.isupper() or line.count(b"/") > 7 or line.startswith(b"AAAAC3"):
        return False
    plain = from_base64(line)
    return not (plain.isascii() and b" " in plain)  # Words, which the scan has read.


def _forms(value: bytes) -> Iterator[bytes]:
    """The value as it is, and as URLs, JSON and base64 show it."""
    if not (value := value.strip()):
        return
    yield value
    yield quote_from_bytes(value, safe="").encode()
    yield _in_json(value)
    if len(value) >= _SHORT:
        yield base64.b64encode(value).rstrip(b"=")
        for shift in range(3) if len(value) >= 2 * _SHORT else ():
            yield base64.b64encode(value[shift : len(value) - (len(value) - shift) % 3])


def _occurrences(content: bytes, value: bytes) -> Iterator[Range]:
    start = content.find(value)
    while start >= 0:
        end = start + len(value)
        inside_word = content[max(0, start - 1) : start].isalnum() or content[end : end + 1].isalnum()
        if len(value) >= _SHORT or not inside_word:
            yield start, end
        start = content.find(value, end)


def _masked(content: bytes, ranges: list[Range]) -> bytes:
    merged: list[Range] = []
    for start, end in sorted(_whole_characters(content, *pair) for pair in ranges if pair[0] < pair[1]):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    parts, position = [], 0
    for start, end in merged:
        parts += [content[position:start], _PIECE.sub(MASK, content[start:end])]
        position = end
    return b"".join([*parts, content[position:]])


def _whole_characters(content: bytes, start: int, end: int) -> Range:
    while 0 < start < len(content) and content[start] & 0xC0 == 0x80:
        start -= 1
    while end < len(content) and content[end] & 0xC0 == 0x80:
        end += 1
    return start, end
