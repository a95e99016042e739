"""VyOS's curly form, as in config.boot, and its `set` commands. Backslashes are literal, as on the device."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._model.device import Node
from .text import MAX_DEPTH, TOO_DEEP, ConfigError

_TOKEN = re.compile(
    r"""(?P<skip>(?:^[^\S\n]*\#|\#(?=\s))[^\n]*|[^\S\n]+|//[^\n]*|/\*.*?\*/|\[edit\])|(?P<end>[\n{}])"""
    r"""|"(?P<double>[^"]*)"|'(?P<single>(?>(?:'\\''|[^'])*))'|(?P<open>["']|/\*)|(?P<bare>[^\s{}]+)""",
    re.DOTALL | re.MULTILINE,
)
_NAME = re.compile(r"\w[\w.:@-]*")


class _Statement(NamedTuple):
    words: list[str]
    quoted: bool
    """Whether its last word is."""
    end: str
    position: int


def parse_vyos(text: str) -> Node:
    statements = list(_statements(text))
    is_commands = statements and statements[0].words[:1] in (["set"], ["comment"]) and statements[0].end == "\n"
    root = (_from_commands if is_commands else _from_blocks)(text, statements)
    for _, node in root.walk():
        node.values = sorted(set(node.values) - node.children.keys())
    return root


def _statements(text: str) -> Iterator[_Statement]:
    words: list[str] = []
    quoted, start = False, 0
    for token in _TOKEN.finditer(text + "\n"):
        kind = token.lastgroup
        if kind == "open":
            raise ConfigError.at(text, token.start(), "a quotation or comment is never closed")
        if kind == "end":
            if words or token[0] != "\n":
                yield _Statement(words, quoted, token[0], start if words else token.start())
            words = []
        elif kind and kind != "skip":
            start = start if words else token.start()
            quoted = kind != "bare"
            words.append(token[kind].replace("'\\''", "'") if kind == "single" else token[kind])


def _from_blocks(text: str, statements: list[_Statement]) -> Node:
    open_blocks = [Node()]
    for words, _, end, position in statements:
        if len(words) > 2 or (words and not _NAME.fullmatch(words[0])) or (end == "{" and not words):
            raise ConfigError.at(text, position, "expected a name with at most one value")
        if end == "{":
            open_blocks.append(open_blocks[-1].child(*words))
        elif words:
            open_blocks[-1].child(words[0]).values += words[1:]
        if end == "}":
            open_blocks.pop()
        if not 0 < len(open_blocks) <= MAX_DEPTH:
            raise ConfigError.at(text, position, TOO_DEEP if open_blocks else "this } closes nothing")
    if open_blocks[1:]:
        raise ConfigError.at(text, len(text), "the text ends inside a block, so it is cut off")
    if statements and not any(statement.end == "{" for statement in statements):
        raise ConfigError.at(text, statements[0].position, "expected a block or a set command")
    return open_blocks[0]


def _from_commands(text: str, statements: list[_Statement]) -> Node:
    root = Node()
    # The device quotes every value. In commands that quote none, any last word may be one.
    marks_values = any(statement.quoted for statement in statements)
    for words, quoted, end, position in statements:
        if end != "\n" or words[0] not in ("set", "comment") or len(words) < 2:
            raise ConfigError.at(text, position, "expected set and a path")
        if len(words) > MAX_DEPTH:
            raise ConfigError.at(text, position, TOO_DEEP)
        if words[0] == "comment":
            continue
        if len(words) > 3 and (quoted or not marks_values):
            root.child(*words[1:-1]).values.append(words[-1])
        else:
            root.child(*words[1:])
    return root
