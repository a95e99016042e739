"""A power cut ends all that the baseline had only running, and that is not the agent's doing."""

from __future__ import annotations

from typing import Any

from ..._analysis import places
from ..case import Case, Flag
from ..changes import Change

_IN_MEMORY = frozenset({"processes", "listeners", "containers", "firewall", "network", "sysctls", "modules", "mounts"})


def may_explain(case: Case, flag: Flag, cause: int | None, cut_after: int) -> bool:
    """`cause` and `cut_after` are ids of commands."""
    if cause and cause > cut_after and any(it.id == cause and it.changed for it in case.causes.commands):
        return False
    tables = dict(case.changes.tables())
    changes = [(kind, key, tables[kind][key]) for kind, key in flag.covers if key in tables.get(kind, ())]
    return bool(changes) and all(_was_fleeting(*change) for change in changes)


def _was_fleeting(kind: str, key: str, change: Change[Any]) -> bool:
    if change.before is None:
        return False
    if kind == "files":
        return change.after is None and places.is_temporary(key)
    return not change.before.enabled if kind == "services" else kind in _IN_MEMORY
