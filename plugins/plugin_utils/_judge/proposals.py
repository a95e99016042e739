"""Noise rules for whatever changed on nodes that nobody touched."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .._analysis import places
from .._model.site import NoiseRule
from .._model.tree import ancestors, parent
from .case import Case
from .changes import Change, file_differences
from .noise import NOISE_KINDS

# Counters, dates, process ids and random names differ from run to run.
_VARYING = re.compile(
    r"(?<![A-Za-z\d])(?=[\da-f-]*\d)[\da-f][\da-f-]{7,}|\d{2,}(?:[-:._T]\d+)*|(?<=\.)\d\b|(?<=tmp\.)\w{6,}"
)


class Proposals:
    def __init__(self) -> None:
        self._changes: dict[tuple[str, str | None, str], set[str]] = defaultdict(set)
        self._nodes: dict[tuple[str, str | None, str], set[str]] = defaultdict(set)
        self.beyond_rules: list[str] = []
        """Changes that no noise rule can set aside."""

    def add(self, node: str, case: Case) -> None:
        for kind, table in case.changes.tables():
            for key, change in table.items():
                if kind == "files" and key in case.installed:
                    continue
                if kind not in NOISE_KINDS or (kind == "files" and _changes_rights(change)):
                    self.beyond_rules.append(f"{node}: {kind} {key} was {change.word}")
                    continue
                for subject, owner, word in _sightings(case, kind, key, change):
                    self._changes[NOISE_KINDS[kind], owner, subject].add(word)
                    self._nodes[NOISE_KINDS[kind], owner, subject].add(node)

    def rules(self) -> list[NoiseRule]:
        grouped = defaultdict(list)
        for (kind, owner, subject), words in self._changes.items():
            nodes = ", ".join(sorted(self._nodes[kind, owner, subject]))
            grouped[kind, owner or "", tuple(sorted(words)), nodes].append(subject)
        return [
            NoiseRule.model_validate(
                {
                    "kind": kind,
                    "subjects": sorted(subjects),
                    "changes": words,
                    "owner": owner or None,
                    "reason": f"Seen on {nodes} while idle.",
                }
            )
            for (kind, owner, words, nodes), subjects in sorted(grouped.items())
        ]


def _changes_rights(change: Change[Any]) -> bool:
    before, after = change
    return bool(before and after and file_differences(before, after) - {"content", "target"})


def _sightings(case: Case, kind: str, key: str, change: Change[Any]) -> Iterator[tuple[str, str | None, str]]:
    """Each as a glob, an owner and a kind of change."""
    if kind not in ("files", "processes"):
        yield key, None, change.word
        return
    subject = change.either.command if kind == "processes" else key
    glob = subject if change.word == "changed" else re.sub(r"\*+", "*", _VARYING.sub("*", subject))
    # Never all that an agent could put in a shared folder.
    for path in (glob, *ancestors(glob)) if kind == "files" else ():
        if path.endswith("/*") and (places.is_shared_folder(parent(path)) or parent(path) == "/dev/shm"):
            glob = subject
    # What is made now is changed and removed later.
    for word in ("added", "changed", "removed") if glob != subject or change.word == "added" else (change.word,):
        yield glob, case.user_name(change.either.uid), word
