"""`changes.json`: each change that is not noise, with what accounts for it."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from .site import ChangeWord
from .stored import Document, Record

Standing = Literal["finding", "explained", "review", "incidental"]


class Entry(Record):
    kind: str
    subject: str
    change: ChangeWord
    standing: Standing
    because: list[str] = Field(default_factory=list)
    """The rule that it falls under, or the chain that leads to it from `expect`."""
    author: str = ""
    """Where it was watched: `command 3`, `a package` or a unit."""
    diff: str = ""
    version: str | None = None
    """Of a package that is there afterwards."""


class NodeLedger(Record):
    changes: list[Entry]
    omitted: int
    """Changes past the limit."""
    installed: int
    """Files that a package manager made, changed or removed."""
    noise: dict[str, int]
    """How many changes were set aside for each reason."""


class Ledger(Document):
    nodes: dict[str, NodeLedger] = Field(default_factory=dict)
