"""State that an older snapshot does not record. It is not new merely because a later snapshot has it."""

from __future__ import annotations

from .._model.snapshot import Snapshot


def is_unrecorded(kind: str, key: str, before: Snapshot, after: Snapshot) -> bool:
    if kind == "system":
        return key.startswith("selinux ") and None in (before.state.saved_system, after.state.saved_system)
    if kind == "sudo" and key.startswith("permit ") and (rule := after.state.sudo.get(key)):
        old, new = before.files.get(rule.file), after.files.get(rule.file)
        return bool(old and new and old.digest == new.digest)
    return False
