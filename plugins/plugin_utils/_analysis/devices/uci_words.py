"""UCI's shell-like words, as its file.c reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .text import ConfigError

_TOKEN = re.compile(
    r"""(?P<space>[ \t\f\v]+|\#[^\n]*)|(?P<end>[\n;])|(?P<joint>\\\n)|\\(?P<escaped>.)|'(?P<single>[^']*)'"""
    r"""|"(?P<double>(?>(?:[^"\\]|\\.)*))"|(?P<open>['"])|(?P<bare>[^ \t\f\v\n;#'"\\]+)""",
    re.DOTALL,
)


def statements(text: str) -> Iterator[tuple[list[str], int]]:
    """Each statement's words, and where it starts."""
    words: list[list[str]] = []
    in_word, start = False, 0
    for token in _TOKEN.finditer(text + "\n\n"):
        kind = token.lastgroup or ""
        if kind == "open":
            raise ConfigError.at(text, token.start(), "a quotation is never closed")
        if kind == "end" and words:
            yield ["".join(pieces) for pieces in words], start
            words = []
        if kind in ("space", "end"):
            in_word = False
        elif kind != "joint":
            start = start if words else token.start()
            if not in_word:
                words.append([])
            in_word = True
            words[-1].append(re.sub(r"\\\n|\\(.)", r"\1", token[kind]) if kind == "double" else token[kind])
