"""From tree-sitter's nodes to words."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from tree_sitter import Node

from . import quoting
from .tree import Block, Literal, Simple, Statement, Substitution, Word

_SUBSTITUTIONS = frozenset(("command_substitution", "process_substitution"))
_EXPANSIONS = frozenset(("simple_expansion", "expansion", "arithmetic_expansion"))
_COMPOSED = frozenset(("concatenation", "command_name", "translated_string", "variable_assignment"))
_BACKTICKS = re.compile(r"(`(?>(?:[^`\\]|\\.)*)`?)", re.DOTALL)
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED_IN_QUOTES = re.compile(r'\\([$`"\\])')


class Words(ABC):
    def __init__(self, source: str) -> None:
        self.source = source

    @abstractmethod
    def block(self, nodes: list[Node]) -> Block: ...

    @abstractmethod
    def nested(self, script: str) -> Statement: ...

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte]

    def word(self, node: Node, quoted: bool = False) -> Word:
        kind, text = node.type, self.text(node)
        if kind == "raw_string":
            return [Literal(text[1:-1], True)]
        if kind == "ansi_c_string":
            return [Literal(quoting.unescaped(text[2:-1]), True)]
        if kind == "string":
            return self._between(node, node.start_byte + 1, node.end_byte - 1, True) or [Literal("", True)]
        if kind in _COMPOSED:
            return self._between(node, node.start_byte, node.end_byte, False)
        if kind not in _SUBSTITUTIONS and kind not in _EXPANSIONS:
            return [_literal(text, False)]
        source = text.lstrip()  # in a string, the node takes in the blanks before it
        blanks: Word = [Literal(text[: -len(source)], True)] if source != text else []
        if source.startswith("`"):  # the grammar takes several in a row for one
            return blanks + [
                Substitution(self.nested(quoting.in_backticks(piece)), piece, quoted)
                if index % 2
                else Literal(piece, quoted)
                for index, piece in enumerate(_BACKTICKS.split(source))
                if piece
            ]
        if kind in _SUBSTITUTIONS:
            return [*blanks, Substitution(self.block(node.children), source, quoted)]
        computed = quoting.variable(source, quoted) or Substitution(self.substitutions(node), source, quoted, True)
        return [*blanks, computed]

    def substitutions(self, node: Node) -> Statement:
        """What runs inside an expression."""
        found: list[Word] = []
        waiting = node.named_children[::-1]
        while waiting:
            child = waiting.pop()
            if child.type in _SUBSTITUTIONS:
                found.append(self.word(child))
            else:
                waiting += child.named_children[::-1]
        return Simple(assignments=[("_", found)]) if found else Block([])

    def _between(self, node: Node, start: int, end: int, quoted: bool) -> Word:
        parts: Word = []
        for child in node.named_children:
            if child.type in ("string_content", "word", "number", "variable_name"):
                continue
            if child.start_byte > start:
                parts.append(_literal(self.source[start : child.start_byte], quoted))
            parts += self.word(child, quoted)
            start = child.end_byte
        if end > start:
            parts.append(_literal(self.source[start:end], quoted))
        return parts


def _literal(text: str, quoted: bool) -> Literal:
    if "\\" not in text:
        return Literal(text, quoted)
    return Literal((_ESCAPED_IN_QUOTES if quoted else _ESCAPED).sub(r"\1", text), True)
