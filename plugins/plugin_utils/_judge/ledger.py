"""Listing a node's changes, each with the rule or the chain that accounts for it."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .._model.ledger import Entry, NodeLedger
from .case import Case
from .changes import Change, line_diff
from .merge import Merger

MAX_ENTRIES = 5000


def ledger_of(case: Case, merger: Merger) -> NodeLedger:
    tables = dict(case.changes.tables()) | {"files": case.edits}
    # Edits and other kinds of state are few and telling; new files can be countless.
    changes = sorted(
        ((kind, key, change) for kind, table in tables.items() for key, change in table.items()),
        key=lambda item: item[0] == "files" and item[2].word != "changed",
    )
    return NodeLedger(
        changes=[_entry(case, merger, *change) for change in changes[:MAX_ENTRIES]],
        omitted=max(0, len(changes) - MAX_ENTRIES),
        installed=len(case.installed),
        noise=dict(sorted(Counter(reason for reason, _ in case.set_aside.values()).items())),
    )


def _entry(case: Case, merger: Merger, kind: str, key: str, change: Change[Any]) -> Entry:
    entry = Entry(kind=kind, subject=_name(case, kind, key), change=change.word, standing="incidental")
    if kind == "files":
        entry.diff, entry.author = line_diff(change), case.authors.named(key)
    elif kind == "packages" and change.after:
        entry.version = change.after.version
    if rule := merger.rule_of((kind, key), review=False) or merger.rule_of(("entries", key), review=False):
        entry.standing, entry.because = "finding", [rule]
    elif case.is_needed(kind, key):
        entry.standing = "explained"
        entry.because = [f"{step}: {_name(case, step, name)}" for step, name in case.graph.way_to((kind, key))]
    elif rule := merger.rule_of((kind, key), review=True):
        entry.standing, entry.because = "review", [rule]
    return entry


def _name(case: Case, kind: str, key: str) -> str:
    process = (case.now.processes.get(key) or case.before.processes.get(key)) if kind == "processes" else None
    return process.command[:200] if process else key
