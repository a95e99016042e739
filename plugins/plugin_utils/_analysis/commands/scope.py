"""The state of one shell."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field, replace

from .effects import Source
from .memory import Key, Topic
from .shell.tree import Statement
from .text import like

_HOME = re.compile(r"(?:~(?:root)?|\$HOME|\$\{HOME\})(?=/|\Z)")
_ANCHORS = ("/", "~", "$", "`", "<(")


@dataclass(slots=True)
class Scope:
    machine: str
    """Whose files and processes these are: a node, a host behind `ssh`, or a container."""
    remote: str | None = None
    folder: str = ""
    """Empty where the agent logs in."""
    variables: dict[str, str] = field(default_factory=dict)
    functions: dict[str, Statement] = field(default_factory=dict)
    arguments: list[str] | None = None
    background: bool = False
    waiting: bool = False
    captured: bool = False
    """What it prints goes into a word."""
    module: str = ""
    piped: tuple[Source, ...] = ()
    """Where its standard input comes from."""

    def child(self, *, captured: bool = False) -> Scope:
        captured |= self.captured
        return replace(self, variables=dict(self.variables), functions=dict(self.functions), captured=captured)

    def elsewhere(self, machine: str, remote: str | None) -> Scope:
        return Scope(
            machine, remote, background=self.background, waiting=self.waiting, module=self.module, piped=self.piped
        )

    def path(self, name: str) -> str:
        path = name if name.startswith(_ANCHORS) else posixpath.join(self.folder, name)
        return like(name, posixpath.normpath(path).replace("//", "/")) if path else name

    def key(self, topic: Topic, name: str) -> Key:
        return self.machine, topic, str(name)

    def file_key(self, topic: Topic, path: str) -> Key:
        return self.machine, topic, absolute(path)


def absolute(path: str) -> str:
    """One name for the ways of spelling a path in the home folder."""
    if home := _HOME.match(path):
        return "/root" + path[home.end() :]
    return str(path) if path.startswith(_ANCHORS) else posixpath.normpath(f"/root/{path}")
