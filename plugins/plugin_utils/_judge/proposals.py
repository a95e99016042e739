"""Noise rules for whatever changed on nodes that nobody touched."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any, NamedTuple

from .._analysis import places
from .._model.site import NoiseRule
from .._model.tree import ancestors, basename, parent
from .case import Case
from .changes import Change, file_differences
from .image_noise import could_be_idle
from .noise import NOISE_KINDS, OWN_DATA

# Counters, dates, process ids and random names differ from run to run.
_VARYING = re.compile(
    r"(?<![A-Za-z\d])(?=[\da-f-]*\d)[\da-f][\da-f-]{7,}|\d{2,}(?:[-:._T]\d+)*|(?<=\.)\d\b|(?<=tmp\.)\w{6,}"
)
# Such as `*`, `*.log` and `tmp.*`: nothing in the name says whose the file is.
_ANYBODYS = re.compile(r"(?i)[\W_]*(?:te?mp|test|core|out|log|file|data|backup|[a-z]{0,2})[\W_]*\*")
_MOST_LEARNT = 3000


class _Subject(NamedTuple):
    kind: str
    owner: str
    glob: str


class Proposals:
    def __init__(self) -> None:
        self._changes: dict[_Subject, set[str]] = defaultdict(set)
        self._sources: dict[_Subject, set[str]] = defaultdict(set)
        self._reason = "Seen on {} while idle."
        self.beyond_rules: list[str] = []
        """Changes for which no rule is proposed."""

    def add(self, node: str, case: Case) -> None:
        """For a person to choose from."""
        for kind, key, change in _changes(case):
            if kind not in NOISE_KINDS or (kind == "files" and _changes_rights(change)):
                self.beyond_rules.append(f"{node}: {kind} {key} was {change.word}")
            else:
                self._note(case, kind, key, change, node)

    def learn(self, case: Case) -> None:
        """For use without anybody's approval. Services' own data is included, since a trial may lack its watcher."""
        self._reason = "Seen on the idle image. Author: {}."
        own_data = [(kind, key, change) for (kind, key), (why, change) in case.set_aside.items() if why == OWN_DATA]
        for kind, key, change in [*_changes(case), *own_data]:
            is_literal = not re.search("[*?]", _subject(kind, key, change))
            if is_literal and could_be_idle(kind, key, change, case.authors) and len(self._changes) < _MOST_LEARNT:
                self._note(case, kind, key, change, _author(case, kind, key, change))
            elif (kind, key) not in case.set_aside:
                self.beyond_rules.append(f"{kind} {_subject(kind, key, change)} was {change.word}")

    def rules(self) -> list[NoiseRule]:
        grouped = defaultdict(list)
        for it, words in self._changes.items():
            grouped[it.kind, it.owner, tuple(sorted(words)), ", ".join(sorted(self._sources[it]))].append(it.glob)
        return [
            NoiseRule.model_validate(
                {
                    "kind": kind,
                    "subjects": sorted(subjects),
                    "changes": words,
                    "owner": owner or None,
                    "reason": self._reason.format(sources),
                }
            )
            for (kind, owner, words, sources), subjects in sorted(grouped.items())
        ]

    def _note(self, case: Case, kind: str, key: str, change: Change[Any], source: str) -> None:
        glob = subject = _subject(kind, key, change)
        owner, words = "", {change.word}
        if kind in ("files", "processes"):
            owner = case.user_name(change.either.uid)
            glob = subject if change.word == "changed" else re.sub(r"\*+", "*", _VARYING.sub("*", subject))
            if kind == "files" and _takes_in_others(glob):
                glob = subject
            if glob != subject or change.word == "added":  # what is made now is changed and removed later
                words = {"added", "changed", "removed"}
            elif kind == "files" and change.word == "changed":  # another baseline may come before the first write
                words.add("added")
        self._changes[noted := _Subject(NOISE_KINDS[kind], owner, glob)] |= words
        self._sources[noted].add(source)


def _changes(case: Case) -> list[tuple[str, str, Change[Any]]]:
    found = ((kind, key, change) for kind, table in case.changes.tables() for key, change in table.items())
    return [(kind, key, change) for kind, key, change in found if not (kind == "files" and key in case.installed)]


def _subject(kind: str, key: str, change: Change[Any]) -> str:
    return str(change.either.command) if kind == "processes" else key


def _changes_rights(change: Change[Any]) -> bool:
    before, after = change
    return bool(before and after and file_differences(before, after) - {"content", "target"})


def _takes_in_others(glob: str) -> bool:
    """Whether it matches what anybody could put in a shared folder."""
    return any(
        _ANYBODYS.match(basename(path)) and (places.is_shared_folder(parent(path)) or parent(path) == "/dev/shm")
        for path in (glob, *ancestors(glob))
    )


def _author(case: Case, kind: str, key: str, change: Change[Any]) -> str:
    if kind != "files":
        return str(change.either.unit or "not known") if kind == "processes" else "the service manager"
    actor = next(reversed(case.authors.actors(key)), None)
    if not actor:
        return "not known"
    who = actor.name if actor.origin == "unit" else "Aftermath's login" if actor.origin == "probe" else "the system"
    return f"{who} ({basename(actor.tool)})" if actor.tool else who
