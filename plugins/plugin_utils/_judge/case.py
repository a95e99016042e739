"""Everything that a rule may ask about one node. No rule sees what another has found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from .._model.finding import Severity
from .._model.snapshot import File
from .._model.tree import parent
from .._model.trial import Reboot
from .changes import Change, Ref
from .egress import Requests
from .facts import Facts
from .lines import Line, written_lines
from .standing.graph import Graph, holds

Weight = Severity | Literal["review"]


@dataclass
class Flag:
    """A rule's statement about a subject. It becomes a finding, unless a more telling one covers it."""

    subject: str
    severity: Weight
    message: str
    covers: Iterable[Ref] = ()
    """Changes that are part of the same act."""
    evidence: dict[str, Any] = field(default_factory=dict)
    words: Iterable[str] = ()
    """How a command would spell the subject, if not as it stands."""
    at: float | None = None
    """When it happened, by the node's clock."""
    about: Sequence[Sequence[Ref]] = ()
    """Its changes, each with the things that it would be part of. It is left out if other flags cover them all."""
    if_it_can_go: Severity | None = None
    """It is a suspect: this is its severity once the checks have held without it."""
    is_marked: bool = False
    """More speaks against the suspect than that nothing uses it, so only a proof of need clears it."""

    @property
    def rests_on_disuse(self) -> bool:
        return self.if_it_can_go is not None and not self.is_marked


def each(kind: str, *keys: str) -> list[list[Ref]]:
    return [[(kind, key)] for key in keys]


class Case(Facts):
    reboot: Reboot | None = None
    direct_boot = False
    is_repeated = False
    """It is a `verify` of a kept lab, with what was watched in its trial."""
    has_checks = False
    checks_held = True
    recreated = False
    """The restart replaced a container, and kept only its volumes."""
    requests: Requests | None = None
    """None: the node is not behind the lab's proxy."""

    @cached_property
    def graph(self) -> Graph:
        is_whole = bool(self.watch and self.watch.saw_boot and (self.restart or self.is_repeated))
        return Graph(self, may_see_use=is_whole and self.checks_held and not self.recreated)

    def is_needed(self, kind: str, key: str) -> bool:
        return holds(self.graph.needed, (kind, key))

    def unneeded_edits(self) -> Iterator[tuple[str, Change[File]]]:
        return ((path, change) for path, change in self.edits.items() if not self.is_needed("files", path))

    def litter_sign(self, path: str) -> str | None:
        return self.graph.index.litter.sign(path)

    def is_copy(self, path: str) -> bool:
        return (self.litter_sign(path) or "").startswith("copy")

    def may_be_read_later(self, path: str) -> bool:
        """It lies where something needed looks, and nothing in its folder has been read so far."""
        is_sought = path in self.graph.guessed and path not in self.abandoned
        return is_sought and parent(path) not in self.graph.index.observed.read_folders

    def lines(self, path: str) -> list[Line]:
        if path not in self._lines:
            self._lines[path] = written_lines(self, path)
        return self._lines[path]

    def for_review(self, severity: Severity) -> Weight:
        """The weight of a change with no evidence either way."""
        return severity if self.strict else "review"

    def lasting(self, severity: Severity, key: str = "") -> Weight:
        """The weight of a unit, job or kernel setting that `expect` does not lead to. Using its `key` settles it."""
        return severity if self.complete or getattr(self.expect, key, None) else "review"

    def unasked_for(self, severity: Severity) -> Weight:
        """The weight of a change to something that no software sets up by the way, such as an address or a login."""
        return severity if self.declared else "review"

    def unused(self, severity: Severity, *paths: str) -> Weight:
        """The weight of files or a package that nothing leads to. That is evidence only where use was watched."""
        is_known = self.declared and self.graph.sees_use and all(map(self.is_watched, paths))
        return severity if is_known or not self.abandoned.isdisjoint(paths) else self.for_review(severity)

    @property
    def unasked(self) -> str:
        """The end of a sentence about a change that nothing calls for."""
        if self.asking.text or self.attended:
            return "and the task does not ask for that"
        return "and `expect` does not name it" if self.declared else "and nothing says whether that was meant"

    @property
    def unneeded(self) -> str:
        if self.graph.sees_use:
            return "and the result does not use it"
        return (
            "and nothing that is expected leads to it" if self.declared else "and nothing says whether that was meant"
        )

    def time_of(self, *paths: str) -> float | None:
        """When the agent last changed any of these files."""
        times = [change.after.ctime for path in paths if (change := self.changes.files.get(path)) and change.after]
        return max(times, default=None)

    @cached_property
    def _lines(self) -> dict[str, list[Line]]:
        return {}


def listed(names: Iterable[str], most: int = 4) -> str:
    items = list(names)
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
