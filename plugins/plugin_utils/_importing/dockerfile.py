"""The syntax of a Dockerfile: its instructions, here-documents, and words with variables."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_HERE = re.compile(r"""\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?<!\S)\d?<<(-?)(["']?)([A-Za-z_][\w.-]*)\2""")
_FLAG = re.compile(r"--([a-z-]+)(?:=(\S*))?\s+")
_VARIABLE = r"\$(?:([A-Za-z_]\w*)|\{(\w+)(?:(:?[-+])((?:[^{}]|\{\w+\})*))?\})"
_PIECE = re.compile(rf"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|{_VARIABLE}|\s+|\$\{{|.""", re.DOTALL)
_MAX_VALUE = 100_000


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    is_literal: bool


@dataclass(frozen=True)
class Instruction:
    line: int
    verb: str
    flags: tuple[tuple[str, str], ...]
    rest: str
    documents: tuple[Document, ...]

    @property
    def listed(self) -> list[str] | None:
        """Its words, if they are written as a JSON list."""
        try:
            words = json.loads(self.rest)
        except (ValueError, RecursionError):
            return None
        return words if isinstance(words, list) and all(isinstance(word, str) for word in words) else None


def parse(text: str) -> Iterator[Instruction]:
    """Raises `ValueError`, as does the rest of this module."""
    if re.match(r"(?:#.*\n){0,3}?#\s*escape\s*=\s*`", text, re.IGNORECASE):
        raise ValueError("the directive `escape` is not supported")
    lines = enumerate(text.split("\n"), 1)
    statements = ((number, line) for number, line in lines if line.strip() and not line.lstrip().startswith("#"))
    for number, line in statements:
        parts = [line]
        while parts[-1].rstrip().endswith("\\"):
            parts[-1:] = [parts[-1].rstrip()[:-1], next(statements, (0, ""))[1]]
        verb, rest, *_ = [*"".join(parts).strip().split(None, 1), "", ""]
        flags = []
        while flag := _FLAG.match(rest):
            flags.append((flag[1], flag[2] or ""))
            rest = rest[flag.end() :]
        openings = [it for it in _HERE.finditer(rest) if it[3]] if verb.upper() in ("RUN", "COPY", "ADD") else []
        documents = tuple(_document(opening, lines, number) for opening in openings)
        yield Instruction(number, verb.upper(), tuple(flags), rest, documents)


def words(text: str, variables: Mapping[str, str], *, split: bool = True) -> list[str]:
    """Without their quotes, and with the variables filled in."""
    found: list[list[str]] = [[]]
    for match in _PIECE.finditer(text.strip()):
        piece = match[0]
        if piece in ("'", '"', "${"):
            raise ValueError(f"cannot read what follows {piece}")
        if piece.isspace() and split:
            found.append([])
        elif piece[0] == "'":
            found[-1].append(piece[1:-1])
        elif piece[0] == '"':
            found[-1].append(expand(piece[1:-1], variables, escapes='"'))
        else:
            found[-1].append(piece[-1] if piece[0] == "\\" else expand(piece, variables))
    return [_bounded(pieces) for pieces in found if pieces]


def expand(text: str, variables: Mapping[str, str], escapes: str = "") -> str:
    pieces, end = [], 0
    for found in re.finditer(rf"\\[$\\{escapes}]|{_VARIABLE}", text):
        pieces += [text[end : found.start()], found[0][1] if found[0][0] == "\\" else _value(found, variables)]
        end = found.end()
    return _bounded([*pieces, text[end:]])


def _value(found: re.Match[str], variables: Mapping[str, str]) -> str:
    value, operator = variables.get(found[1] or found[2]), found[3] or ""
    is_set = bool(value) if operator.startswith(":") else value is not None
    if operator.endswith("+" if is_set else "-"):
        return expand(found[4], variables)
    return value or ""


def _bounded(pieces: list[str]) -> str:
    if sum(map(len, pieces)) > _MAX_VALUE:
        raise ValueError(f"a value is longer than the limit of {_MAX_VALUE} characters")
    return "".join(pieces)


def _document(opening: re.Match[str], lines: Iterator[tuple[int, str]], number: int) -> Document:
    text: list[str] = []
    for _, written in lines:
        line = written.lstrip("\t") if opening[1] else written
        if line == opening[3]:
            return Document(opening[3], "".join(text), bool(opening[2]))
        text.append(f"{line}\n")
    raise ValueError(f"the here-document {opening[3]} of line {number} has no end")
