"""A command taken apart, for the judge: the programs that it calls, and what they copy and fetch."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..._model.reading import Act

Way = Literal["copy", "move", "link", "pack", "unpack"]
Use = Literal["run", "install", "unpack"]
_UNKNOWN = re.compile(r"\$\([^)]*+\)|`[^`]*+`|\$\{[^}]*+\}|\$[\w$]+|\*")


class Source(NamedTuple):
    kind: str
    """`url`; `file` for a file's content as it is; `packed` for an archive of it."""
    name: str


@dataclass(slots=True)
class Invocation:
    """One program, without the `sudo`, `env` or `sh -c` around it. A redirection counts as one of its own."""

    program: str
    arguments: list[str]
    """Variables are expanded where the text says what they hold."""
    text: str = ""
    """What it reads or writes, where that is known."""
    acts: list[Act] = field(default_factory=list)


class Copy(NamedTuple):
    """Paths are absolute. A glob, or a part that only running the command would show, stays as written."""

    source: str
    destination: str
    way: Way
    program: str

    def made(self, path: str) -> bool:
        """Whether `path` is the destination, or lies in it. The text cannot tell a file's name from a folder's."""
        pieces = _UNKNOWN.split(self.destination)
        if not posixpath.isabs(pieces[0]) or len(pieces) > 5:
            return False
        return re.fullmatch("[^/]*".join(map(re.escape, pieces)) + "(?:/.*)?", path, re.DOTALL) is not None


@dataclass(slots=True)
class Effects:
    """Calls and copies are those on the command's own node. Downloads count wherever `ssh` takes them."""

    scripts: list[str] = field(default_factory=list)
    """The shell text that was followed: the command, and the scripts that it runs."""
    calls: list[Invocation] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    fetched: list[str] = field(default_factory=list)
    """URLs."""
    saved: list[tuple[str, str]] = field(default_factory=list)
    """A URL, which an earlier command may have fetched, and a path that now holds what came from it."""
    used: list[tuple[str, Use]] = field(default_factory=list)
    """Such a URL, and what is done with what came from it."""
