"""Line-based configuration: plain lines, Debian's paragraphs, and systemd's INI, in which keys repeat."""

from __future__ import annotations

import re
from collections.abc import Iterator


def meaningful_lines(text: str) -> Iterator[str]:
    """Lines with continuations joined, without blanks and whole-line comments."""
    kept = (line.strip() for line in text.splitlines())
    joined = re.sub(r"\s*\\\n", " ", "\n".join(line for line in kept if not line.startswith(("#", ";", "//"))))
    return filter(None, joined.splitlines())


def settings(*texts: str) -> dict[str, list[str]]:
    """Every value of each key, in order. An empty value resets its key."""
    found: dict[str, list[str]] = {}
    for text in texts:
        for line in meaningful_lines(text):
            key, equals, value = (part.strip() for part in line.partition("="))
            if equals and value:
                found.setdefault(key, []).append(value)
            elif equals:
                found.pop(key, None)
    return found


def paragraphs(text: str) -> Iterator[dict[str, str]]:
    """Debian's control format."""
    for block in re.split(r"\n[ \t]*\n", re.sub(r"(?m)^#.*\n", "", text)):
        if fields := dict(re.findall(r"(?m)^([\w-]+):[ \t]*(.*(?:\n[ \t].*)*)", block)):
            yield fields
