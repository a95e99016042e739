"""The parts of a script that matter to what it does. Trees are cached, so nothing changes them once they are built."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple


class Literal(NamedTuple):
    text: str
    quoted: bool


class Variable(NamedTuple):
    name: str
    source: str
    quoted: bool
    default: str | None = None


class Substitution(NamedTuple):
    """`$(...)`, `<(...)`, or with `computed` any expansion whose value is not worked out."""

    body: Statement
    source: str
    quoted: bool
    computed: bool = False


Part = Literal | Variable | Substitution
Word = list[Part]


class Redirect(NamedTuple):
    operator: str
    """`<`, `>`, `>>`, `2>` for any other stream, or `<<` when `word` is the input itself."""
    word: Word


@dataclass(slots=True, eq=False)
class Simple:
    words: list[Word] = field(default_factory=list)
    assignments: list[tuple[str, list[Word]]] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Block:
    """Statements that may each run: a list, a group, or all branches of an `if`."""

    body: list[Statement]
    redirects: list[Redirect] = field(default_factory=list)
    subshell: bool = False
    background: bool = False


@dataclass(slots=True)
class Pipeline:
    stages: list[Statement]


@dataclass(slots=True)
class Loop:
    body: Statement
    waits: bool
    """It ends on a condition, rather than when its values run out."""
    variable: str = ""
    values: list[Word] = field(default_factory=list)


@dataclass(slots=True)
class Case:
    subject: Word
    branches: list[tuple[list[Word], Statement]]


@dataclass(slots=True)
class Function:
    name: str
    body: Statement


@dataclass(slots=True)
class Unparsed:
    text: str


Statement = Simple | Block | Pipeline | Loop | Case | Function | Unparsed
