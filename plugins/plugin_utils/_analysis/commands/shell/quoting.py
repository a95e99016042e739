"""Backslashes, and the expansions inside a here-document."""

from __future__ import annotations

import re
from collections.abc import Callable

from .tree import Block, Literal, Part, Statement, Substitution, Variable, Word

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|0?[0-7]{1,3}|.)", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "a": "\a", "\\": "\\", "'": "'", '"': '"'}
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*|[\d!@*$?#-])|\{(\w+|[!@*])(?:\[[@*]\]|:?\?[^}]*|:?[-=]([^}$`]*))?\})")
_IN_DOCUMENT = re.compile(r"\\[$`\\\n]|\$\(|`(?>(?:[^`\\]|\\.)*)`|\$\{[^{}\n`(]*+\}|\$(?:[A-Za-z_]\w*|[\d!@*$?#])")
_BRACKETS = re.compile(r"""\\.|'[^'\n]*+'|[()]""")


def unescaped(text: str) -> str:
    """As `printf`, `echo -e` and `$'...'` read it."""
    return _ESCAPE.sub(_character, text)


def _character(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _LETTERS.get(code, match[0])


def variable(source: str, quoted: bool) -> Variable | None:
    if match := _VARIABLE.fullmatch(source):
        return Variable(match[1] or match[2], source, quoted, match[3] and match[3].strip("\"'"))
    return None


def in_backticks(source: str) -> str:
    return re.sub(r"\\([$`\\])", r"\1", source[1:-1])


def document_word(body: str, parse: Callable[[str], Statement]) -> Word:
    parts: list[Part] = []
    position = 0
    while match := _IN_DOCUMENT.search(body, position):
        parts.append(Literal(body[position : match.start()], True))
        source, position = match[0], match.end()
        if source[0] == "\\":
            parts.append(Literal(source[1].strip("\n"), True))
        elif source[0] == "`":
            parts.append(Substitution(parse(in_backticks(source)), source, True))
        elif source == "$(":
            position = _closing(body, position)
            source = body[match.start() : position]
            computed = source.startswith("$((")
            parts.append(Substitution(parse(f"_={source}" if computed else source[2:-1]), source, True, computed))
        else:
            parts.append(variable(source, True) or Substitution(Block([]), source, True, computed=True))
    return [*parts, Literal(body[position:], True)]


def _closing(body: str, position: int) -> int:
    depth = 1
    for match in _BRACKETS.finditer(body, position):
        depth += (match[0] == "(") - (match[0] == ")")
        if not depth:
            return match.end()
    return len(body)
