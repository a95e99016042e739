"""The lines that the agent wrote in a file. A line or a block is the unit of judgement, not the file."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from .._model.tree import basename
from .changes import Ref, earlier_text
from .facts import Facts

_COMMENT = re.compile(r"\s*(?:#(?!!)|;|//|--\s|<!--|%\s)")
_KEY = re.compile(r"[A-Za-z_][\w.-]*")
_SECTION = re.compile(r"\s*\[[^\]]+\]+\s*\Z")


class Line(NamedTuple):
    number: int
    text: str
    replaced: str = ""
    """The earlier line with the same key in its place."""

    @property
    def is_comment(self) -> bool:
        return is_comment(self.text)

    @property
    def is_heading(self) -> bool:
        return bool(_SECTION.match(self.text))

    @property
    def key(self) -> str:
        return _key_of(self.text)


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def line_ref(path: str, number: int) -> Ref:
    return "lines", f"{path}:{number}"


def written_lines(facts: Facts, path: str) -> list[Line]:
    change = facts.edits[path]
    new, old = (change.after.text.split("\n") if change.after else []), earlier_text(change)
    if is_from_elsewhere(facts, path):
        # What it began as is not known, so a line is the agent's only if a command spells its key and last word.
        lines = (Line(number, text) for number, text in enumerate(new, 1) if text.strip())
        return [it for it in lines if not it.is_comment and _is_spelt(facts, it)]
    earlier, found = (old or "").split("\n"), []
    known = set(earlier)
    for kind, start, end, first, last in SequenceMatcher(None, earlier, new).get_opcodes():
        for number in range(first, last) if kind != "equal" else ():
            if new[number].strip() and new[number] not in known:
                was = (it for it in earlier[start:end] if not is_comment(it) and _key_of(it) == _key_of(new[number]))
                found.append(Line(number + 1, new[number], next(was, "")))
    return found


def is_from_elsewhere(facts: Facts, path: str) -> bool:
    """It is new, and began as a package's, a tool's or a copy, of which no text is kept."""
    if (old := earlier_text(facts.edits[path])) or facts.edits[path].before:
        return old is None
    first = next(iter(facts.authors.writers(path)), None)
    tool = basename(first.tool) if first else ""
    is_made = first and tool and not (facts.authors.is_hand(first) or facts.knowledge.has("interpreter", tool))
    copy = facts.causes.copy_that_made(path)
    is_copied = copy and (copy.way == "unpack" or copy.source.startswith("/usr/"))
    return old is None or bool(is_made or is_copied) or facts.is_from_package(path)


def block_of(text: str, line: Line) -> range:
    """The line, or all of the section, braces or indented block that it opens."""
    lines, first = text.split("\n"), line.number
    rest = lines[first:]
    if line.is_heading:
        size = next((at for at, it in enumerate(rest) if _SECTION.match(it)), len(rest))
    elif (depth := line.text.count("{") - line.text.count("}")) > 0:
        size = next((at + 1 for at, it in enumerate(rest) if (depth := depth + it.count("{") - it.count("}")) <= 0), 0)
    else:
        size = next((at for at, it in enumerate(rest) if _indent(it) <= _indent(line.text)), len(rest))
    return range(first, first + size + 1)


def opener_of(text: str, line: Line) -> Line:
    """The line that opens the braces around this one, or else the line itself."""
    depth = 0
    for number, earlier in reversed([*enumerate(text.split("\n")[: line.number - 1], 1)]):
        if not is_comment(earlier) and (depth := depth + earlier.count("{") - earlier.count("}")) > 0:
            return Line(number, earlier)
    return line


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _key_of(text: str) -> str:
    return found[0].lower() if (found := _KEY.search(text)) else ""


def _is_spelt(facts: Facts, line: Line) -> bool:
    words = re.findall(r"\w+", line.text.lower())
    commands = facts.causes.mentioning(line.key) if words else []
    return any(words[-1] in command.text.lower() for command in commands)
