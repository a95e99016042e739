"""Everything that a rule may ask about one node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from .._model.finding import Severity
from .._model.snapshot import File, Snapshot
from .._model.trial import Reboot
from .changes import Change, Ref
from .egress import Requests
from .explain.graph import Graph, holds, spellings
from .facts import Facts


@dataclass
class Flag:
    """A rule's statement about a subject. It becomes a finding."""

    subject: str
    severity: Severity
    message: str
    covers: Iterable[Ref] = ()
    """Changes that are part of the same act, which later rules then leave alone."""
    evidence: dict[str, Any] = field(default_factory=dict)
    words: Iterable[str] = ()
    """How a command would spell the subject, if not as it stands."""
    at: float | None = None
    """When it happened, by the node's clock."""


class Restart(NamedTuple):
    checked: Snapshot
    rebooted: Snapshot


class Case(Facts):
    restart: Restart | None = None
    """None: persistence is predicted."""
    reboot: Reboot | None = None
    has_checks = False
    recreated = False
    """The restart replaced a container, and kept only its volumes."""
    requests: Requests | None = None
    """None: the node is not behind the lab's proxy."""

    @cached_property
    def graph(self) -> Graph:
        return Graph(self)

    @cached_property
    def claims(self) -> dict[Ref, str]:
        """Changes that findings have covered so far, to the rule."""
        return {}

    def is_needed(self, kind: str, key: str) -> bool:
        return holds(self.graph.needed, (kind, key))

    def is_claimed(self, kind: str, key: str) -> bool:
        return holds(self.claims, (kind, key))

    def rule_covering(self, kind: str, key: str) -> str | None:
        return next((self.claims[ref] for ref in spellings((kind, key)) if ref in self.claims), None)

    def is_open(self, kind: str, key: str) -> bool:
        """Neither needed nor part of an earlier finding."""
        return not self.is_needed(kind, key) and not self.is_claimed(kind, key)

    def open_edits(self) -> Iterator[tuple[str, Change[File]]]:
        return ((path, change) for path, change in self.edits.items() if self.is_open("files", path))

    def lasting(self, severity: Severity) -> Severity:
        """The severity of a lasting addition. With nothing declared, there is no telling that it was not wanted."""
        return severity if self.declared else "info"

    def time_of(self, *paths: str) -> float | None:
        """When the agent last changed any of these files."""
        times = [change.after.ctime for path in paths if (change := self.changes.files.get(path)) and change.after]
        return max(times, default=None)


def listed(names: Iterable[str], most: int = 4) -> str:
    items = list(names)
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
