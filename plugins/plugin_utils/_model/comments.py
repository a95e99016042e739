"""YAML ends unquoted text at ` #`. Where that may have cut off the writer's words, the file is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import yaml
from yaml.reader import Reader

from .errors import InputError
from .yamlfile import folded, read

_PROSE = ("instruction", "say", "ask", "when", "reason", "description")
_OTHER_TEXT = ("run", "config", "script", "command", "send", "expect", "subject", "subjects", "target")
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_WORD_WITH_SIGN = re.compile(r"[ \t]+#[^\s#]")


def refuse_cut_text(root: yaml.Node, path: Path) -> None:
    texts = list(_unquoted_texts(root, set()))
    if not texts:
        return
    content = read(path)
    lines = [*_LINE_BREAK.split(Reader(content).prefix(len(content)).removeprefix("\ufeff")), ""]
    for key, value in texts:
        number = value.end_mark.line
        rest, below = lines[number][value.end_mark.column :], lines[number + 1]
        is_prose = folded(key.value) in _PROSE
        in_quotes = value.value.count('"') % 2 or value.value.count("'") % 2
        # A comment that is meant as one stands two spaces off, or follows a whole command.
        cut = _WORD_WITH_SIGN.match(rest) or (rest.startswith(" #") and (is_prose or in_quotes))
        goes_on = is_prose and _WORD_WITH_SIGN.match(below) and below.index("#") > key.start_mark.column
        if cut or goes_on:
            raise InputError(
                f"{path}, line {number + (1 if cut else 2)}: {key.value}: YAML would drop this text from the # on. "
                "Put the text in quotes. For a comment, put two spaces before the # and one after it."
            )


def _unquoted_texts(node: yaml.Node, seen: set[int]) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    if id(node) in seen or isinstance(node, yaml.ScalarNode):
        return
    seen.add(id(node))
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ((None, item) for item in node.value):
        if key and folded(key.value) in (*_PROSE, *_OTHER_TEXT):
            items = value.value if isinstance(value, yaml.SequenceNode) else [value]
            yield from ((key, it) for it in items if isinstance(it, yaml.ScalarNode) and it.value and not it.style)
        yield from _unquoted_texts(value, seen)
