"""What an image was seen to do while idle. Nobody has vouched for these rules, so any sign of the agent beats them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._model.expect import matches
from .._model.site import NoiseRule
from .._model.snapshot import File
from .._model.state import Service
from .._model.tree import basename
from .causes import Causes
from .changes import Change, file_differences
from .disguises import Disguises, is_data
from .standing.authors import Authors

KINDS = {"files": "file", "processes": "process", "services": "service"}
"""A port, an address or a setting that moves by itself cannot be told from one that an agent has moved."""


def could_be_idle(kind: str, key: str, change: Change[Any], authors: Authors) -> bool:
    """Whether it is of a sort that may be learnt at all."""
    if kind == "files":
        return _is_data(key, change) and not authors.is_configuration(key)
    if kind == "services":
        return _only_ran(change)
    return kind == "processes" and change.word == "added"


class ImageNoise:
    def __init__(self, rules: Sequence[NoiseRule], causes: Causes, authors: Authors, disguises: Disguises) -> None:
        self._rules, self._causes, self._authors, self._disguises = rules, causes, authors, disguises

    def reason(self, kind: str, key: str, change: Change[Any], names: Mapping[int, str]) -> str | None:
        """`names` are those of the node's users."""
        owner = names.get(change.either.uid, str(change.either.uid)) if kind in ("files", "processes") else None
        subject = change.either.command if kind == "processes" else key
        fitting = (
            rule
            for rule in self._rules
            if rule.kind == KINDS.get(kind) and change.word in rule.changes and rule.owner in (None, owner)
        )
        rule = next((rule for rule in fitting if matches(rule.subjects, subject)), None)
        if not rule or not could_be_idle(kind, key, change, self._authors) or self._may_be_agents(kind, key, change):
            return None
        return rule.reason

    def _may_be_agents(self, kind: str, key: str, change: Change[Any]) -> bool:
        if kind == "processes":
            program = basename(change.either.command.partition(" ")[0])
            return self._disguises.process(change.either) or bool(self._causes.mentioning(program, change.either.name))
        if kind == "services":
            return self._is_acted_on(key.rpartition(".")[0])
        if party := self._authors.party(key):
            return party == "agent"
        is_written = self._causes.write_to(key) or self._causes.copy_that_made(key) is not None
        return is_written or self._causes.delete(key) or self._is_acted_on(key, basename(key))

    def _is_acted_on(self, *names: str) -> bool:
        """A command names it, and is not known to only read."""
        return any(command.changed for command in self._causes.mentioning(*names))


def _is_data(path: str, change: Change[File]) -> bool:
    before, after = change
    if before and after and file_differences(before, after) - {"content", "target"}:
        return False
    return is_data(path, change.either)


def _only_ran(change: Change[Service]) -> bool:
    before, after = change
    if not (before and after and after.oneshot):
        return False
    return (before.enabled, before.masked, before.files) == (after.enabled, after.masked, after.files)
