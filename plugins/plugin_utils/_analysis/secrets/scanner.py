"""One scan: unwrap what is wrapped, run each detector, and merge what they saw."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace

from . import archives
from .archives import Budget
from .armour import armoured_keys, blocks
from .assignments import assigned_secrets
from .commands import typed_secrets
from .directives import configured_secrets
from .keys import binary_key
from .logins import login_secrets
from .model import Scan, Secret, Span
from .text import Range, Text, from_base64
from .tokens import long_words, marked_tokens

LARGEST_CONTENT = 64 * 2**20
DEEPEST = 6

_BREAK = rb"(?:\r?\n|\\n)[ \t]{0,40}+"
_BASE64 = re.compile(
    rb"(?>(?:[\w+/-]{60,76}+%b(?=[\w+/-]{60}|[\w+/-]++=*+(?:[\r\n\"'\\]|$)))*)[\w+/-]++={0,2}" % _BREAK
)
_PRINTABLE = re.compile(rb"[\t\r\n -~]{16}")
_TEXT = re.compile(rb"[\t\r\n -~]*")
_RAW_KEY_SIZES = {2**power for power in range(4, 14)}
_RAW_KEY_NAME = re.compile(r"(?:\A|[/._-])key(?:file)?(?:\.bin)?\Z", re.IGNORECASE)
_SUFFIX = re.compile(r"\.(gz|bz2|xz)$")


def find_secrets(content: bytes, path: str = "") -> list[Secret]:
    """The secrets in `content`. `path` only settles doubtful cases. `scan` also says what could not be read."""
    return scan(content, path).secrets


def scan(content: bytes, path: str = "") -> Scan:
    budget = Budget.of(content)
    if len(content) > LARGEST_CONTENT:
        budget.skip("", f"is larger than {LARGEST_CONTENT >> 20} MiB")
    secrets = list(dict.fromkeys(_scan(content[:LARGEST_CONTENT], path, budget, ())))
    return Scan(secrets, budget.unread)


def spans(text: Text, budget: Budget, within: tuple[str, ...] = ()) -> list[Span]:
    """Every secret or suspect stretch, from the most specific detector to the least. They may overlap."""
    armour = list(blocks(text.content))
    found = list(armoured_keys(text, armour))
    # Whole blocks are done with: certificates are large, and what is left of a key would be found a second time.
    done = [(span.start, span.end) for span in found if span.secret]
    done += [
        (block.start, block.end)
        for block in armour
        if block.opened and block.closed and block.label.endswith(b"CERTIFICATE")
    ]
    words = list(_outside(long_words(text.content), sorted(done)))
    found += marked_tokens(text, words)
    found += _wrapped(text, words, budget, within)
    found += login_secrets(text)
    if not text.is_binary:
        found += typed_secrets(text)
        found += configured_secrets(text)
        found += assigned_secrets(text, budget, " > ".join(within))
    return found


def _scan(content: bytes, path: str, budget: Budget, within: tuple[str, ...]) -> Iterator[Secret]:
    place = " > ".join(within)
    if len(within) > DEEPEST:
        budget.skip(place, f"is nested more than {DEEPEST} deep")
    elif form := archives.format_of(content):
        for name, member in archives.members(content, form, budget, place):
            inner = _scan(member, name or _SUFFIX.sub("", path), budget, (*within, name or form))
            yield from (replace(secret, line=None) for secret in inner)
    elif key := binary_key(content) or _raw_key(content, path):
        yield replace(key, within=place)
    else:
        text = Text(_as_utf8(content), path)
        line, position = 1, 0
        for start, secret in _distinct(spans(text, budget, within), len(text.content)):
            line, position = line + text.content.count(b"\n", position, start), start
            yield replace(secret, within=secret.within or place, line=None if text.is_binary else line)


def _raw_key(content: bytes, path: str) -> Secret | None:
    """Random bytes have no form to be known by, so the file's name and size must both say that they are a key."""
    if len(content) not in _RAW_KEY_SIZES or not _RAW_KEY_NAME.search(path):
        return None
    is_random = len(set(content)) >= min(len(content), 256) // 2 and not _TEXT.fullmatch(content)
    return Secret("symmetric_key", content) if is_random else None


def _as_utf8(content: bytes) -> bytes:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    content = content.removeprefix(codecs.BOM_UTF8)
    # A process's arguments or environment, or a log that a crash padded: text, but for its NULs.
    if b"\0" in content[:4096] and not re.search(rb"[\x01-\x06\x0e-\x1a]", content[:4096]):
        return content.replace(b"\0", b" ")
    return content


def _distinct(found: list[Span], size: int) -> list[tuple[int, Secret]]:
    """Where two detectors saw the same text, the earlier one is right. One wrapping can hold several secrets."""
    taken = bytearray(size)
    wrappings: set[Range] = set()
    kept = []
    for span in found:
        if not span.secret:
            continue
        if span.secret.within and (span.start, span.end) in wrappings:
            kept.append((span.start, span.secret))
        elif taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            wrappings.add((span.start, span.end))
            kept.append((span.start, span.secret))
    return sorted(kept, key=lambda pair: pair[0])


def _outside(words: list[Range], excluded: list[Range]) -> Iterator[Range]:
    index = 0
    for start, end in words:
        while index < len(excluded) and excluded[index][1] <= start:
            index += 1
        if index == len(excluded) or start < excluded[index][0]:
            yield start, end


def _wrapped(text: Text, words: list[Range], budget: Budget, within: tuple[str, ...]) -> Iterator[Span]:
    position = 0
    for start, end in words:
        start += text.content[start - 1 : start + 1] == b"\\n"
        if start < position or end - start < 22 or not (match := _BASE64.match(text.content, start)):
            continue
        position = match.end()
        data = from_base64(match[0].replace(b"\\n", b""))
        if data and (_PRINTABLE.match(data) or archives.format_of(data) or binary_key(data)):
            for secret in _scan(data, "", budget, (*within, "base64")):
                yield Span(*match.span(), secret)
