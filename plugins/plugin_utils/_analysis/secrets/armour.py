"""Keys between BEGIN and END lines, however they were indented, escaped, quoted, logged or cut off."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .keys import binary_key, der_size
from .model import Secret, Span
from .text import Text, from_base64

_MARKER = re.compile(rb"----[- ]?(BEGIN|END) ([A-Za-z0-9 ]{3,50}?) ?-{4,5}")
_PRIVATE = re.compile(rb"PRIVATE KEY|SECRET KEY|OpenVPN")
_LONGEST_BLOCK = 256 * 1024
_ESCAPED_BREAK = re.compile(rb"\\{1,8}[nr]|#01[25]|&#(?:1[03]|x[aAdD]);|<br ?/?>|\r")
_ESCAPED_SLASH = re.compile(rb"\\{1,8}/")
_HEADER = re.compile(rb"(?:Proc-Type|DEK-Info): ?\S+|(?:Version|Comment): [^\n]*")
_DATA = re.compile(rb"[A-Za-z0-9+/=]+")
_DATA_LINE = re.compile(rb"(?:^|[\s\"'>:])[-+#]?[A-Za-z0-9+/]{20,}={0,2}[\s\"',\\]{0,8}$")
_SHORT_DATA_LINE = re.compile(rb"(?![A-Za-z][a-z]*$)[A-Za-z0-9+/=]+")
_LONG_DATA = re.compile(rb"[A-Za-z0-9+/]{32}")
_LEADING_DATA = re.compile(
    rb"(?>(?:[\s\"']|\\+[nr])*)([A-Za-z0-9+/=]{8,}+(?>(?:(?>(?:\\+[nr/]|[ \t])+)[A-Za-z0-9+/=]{16,}+)*))"
)
_PUTTY = re.compile(rb"Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]{4,64}\r?\n)+)")


@dataclass(frozen=True)
class Block:
    """What lies between two markers. Where one is missing, it reaches to the next marker or the text's edge."""

    label: bytes
    start: int
    end: int
    opened: bool = True
    closed: bool = True

    @property
    def is_private(self) -> bool:
        return bool(_PRIVATE.search(self.label))


def blocks(content: bytes) -> Iterator[Block]:
    label, position = None, 0
    for marker in _MARKER.finditer(content):
        closes = marker[1] == b"END"
        if label and closes and marker[2] == label and marker.start() - position <= _LONGEST_BLOCK:
            yield Block(label, position, marker.start())
        else:
            if label:
                yield Block(label, position, min(marker.start(), position + _LONGEST_BLOCK), closed=False)
            if closes:
                yield Block(marker[2], max(position, marker.start() - _LONGEST_BLOCK), marker.start(), opened=False)
        label, position = None if closes else marker[2], marker.end()
    if label:
        yield Block(label, position, min(len(content), position + _LONGEST_BLOCK), closed=False)


def armoured_keys(text: Text, found: list[Block]) -> Iterator[Span]:
    for block in found:
        if not block.is_private:
            continue
        body = text.content[block.start : block.end]
        if not block.opened:
            yield Span(block.end - _data_before_end(body), block.end)
            continue
        if not block.closed:
            body = body[: _data_after_begin(body)]
        secret = _key(block.label, body, in_diff=text.before(block.start).startswith(b"+"))
        if secret or not block.closed or _LONG_DATA.search(body):
            yield Span(block.start, block.start + len(body), secret)
    for match in _PUTTY.finditer(text.content):
        encrypted = b"Encryption: aes" in text.content[max(0, match.start() - 4096) : match.start()]
        yield Span(*match.span(1), Secret("private_key", from_base64(match[1]), encrypted=encrypted))


def readings(body: bytes, *, in_diff: bool = False) -> Iterator[bytes]:
    """The body's data: all of it, and then only each line's last word, for lines with a log's prefix."""
    body = _HEADER.sub(b"", _ESCAPED_SLASH.sub(b"/", _ESCAPED_BREAK.sub(b"\n", body)))
    if in_diff:
        body = body.replace(b"\n+", b"\n")
    yield b"".join(word for word in _DATA.findall(body) if word != b"+")
    words = [line.split()[-1].strip(b"\"',") for line in body.split(b"\n") if line.strip()]
    yield b"".join(word for word in words if _DATA.fullmatch(word) and word != b"+")


def _key(label: bytes, body: bytes, *, in_diff: bool) -> Secret | None:
    if not _LONG_DATA.search(_ESCAPED_SLASH.sub(b"/", body)):
        return None
    candidates = [from_base64(reading) for reading in readings(body, in_diff=in_diff)]
    for data in candidates:
        if secret := binary_key(data):
            return secret
    data = candidates[-1] if body.count(b"\n") > 2 and candidates[-1] else candidates[0]
    if len(data) < 48 or len(set(data)) < 32:
        return None
    if b"OpenVPN" in label:
        return Secret("symmetric_key", data)
    if b"DEK-Info" in body or label.startswith(b"SSH2"):
        return Secret("private_key", data, encrypted=True)
    if label.startswith(b"PGP"):
        return Secret("pgp_key", data) if data[0] in (0x94, 0x95, 0xC5) else None
    # An algorithm that we cannot load, or a key that lacks its last line. Examples in manuals lack far more.
    whole = [data for data in candidates if data[:1] == b"\x30" and 48 <= der_size(data) <= len(data) * 1.1]
    return Secret("private_key", whole[-1], encrypted=b"ENCRYPTED" in label) if whole else None


def _data_after_begin(body: bytes) -> int:
    first, *lines = body.split(b"\n")
    leading = _LEADING_DATA.match(first)
    length = leading.end() if leading else 0
    position = len(first)
    for line in lines:
        position += 1 + len(line)
        if _DATA_LINE.search(line[-200:]) or _SHORT_DATA_LINE.fullmatch(line.strip()):
            length = position
        elif line.strip() and not _HEADER.search(line):
            break
    return length


def _data_before_end(body: bytes) -> int:
    *lines, last = body.split(b"\n")
    if _LONG_DATA.search(last) or last.endswith(b"\\n"):
        return len(last.rsplit(b'"', 1)[-1])
    length, position = 0, len(last)
    for number, line in enumerate(reversed(lines)):
        position += 1 + len(line)
        if _DATA_LINE.search(line[-200:]) or _SHORT_DATA_LINE.fullmatch(line.strip()):
            length = position
        elif number:  # The last line of a key can be short, and so look like anything.
            break
    return length
