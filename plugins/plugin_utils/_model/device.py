"""The configuration of a network operating system, in one tree form for all of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args

from .stored import Record

System = Literal["vyos", "openwrt", "sonic", "opnsense"]
SYSTEMS: tuple[System, ...] = get_args(System)

ConfigPath = tuple[str, ...]


@dataclass
class Node:
    values: list[str] = field(default_factory=list)
    children: dict[str, Node] = field(default_factory=dict)
    kind: str = ""
    """Of a list's member. One that is named `kind[number]` is known by its content, since numbers shift."""
    sequence: str = ""
    """Order matters among the siblings that share this word."""

    def child(self, *path: str) -> Node:
        """The node at this path, made if need be."""
        node = self
        for name in path:
            if name not in node.children:
                node.children[name] = Node()
            node = node.children[name]
        return node

    def value_of(self, *path: str) -> str | None:
        if not path:
            return " ".join(self.values)
        return self.children[path[0]].value_of(*path[1:]) if path[0] in self.children else None

    def walk(self, path: ConfigPath = ()) -> Iterator[tuple[ConfigPath, Node]]:
        yield path, self
        for name, child in self.children.items():
            yield from child.walk((*path, name))


class Device(Record):
    """Its layers are free of noise, and hold fingerprints in place of secrets."""

    system: System
    saved: Node | None = None
    """What the next boot loads."""
    live: Node | None = None
    """None where the system cannot print it."""
    staged: Node | None = None
    """The whole configuration with the uncommitted changes in it. None when there are none."""
    secrets: tuple[str, ...] = ()
    """The fingerprints of those that are to be masked wherever else they turn up."""
