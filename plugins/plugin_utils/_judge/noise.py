"""Setting aside what a system does by itself: the rules in noise.yml, a site's own, and a few mechanisms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from .._analysis import places
from .._model.expect import glob_pattern
from .._model.site import ChangeWord, NoiseRule
from .._model.snapshot import File, Snapshot
from .._model.state import Process
from .._model.tree import parent
from .._model.userfile import load
from .changes import Change, Changes, Ref, file_differences
from .daemons import Daemons

NOISE_KINDS = {
    "files": "file",
    "processes": "process",
    "services": "service",
    "listeners": "port",
    "packages": "package",
    "users": "account",
    "groups": "account",
    "jobs": "job",
    "sysctls": "sysctl",
    "modules": "module",
    "mounts": "mount",
    "network": "network",
    "firewall": "firewall",
}
_ROTATED = re.compile(r"(.+?)(?:\.\d+|-\d{8}(?:\d\d)?)(?:\.(?:gz|xz|bz2|zst))?")
_WORKING_DATA = re.compile(r"/var/(?:lib|cache|log|spool)/|/run/|/dev/shm/")


@cache
def built_in_rules() -> tuple[NoiseRule, ...]:
    return tuple(load(Path(__file__).with_name("noise.yml"), list[NoiseRule]))


class Noise:
    def __init__(self, site_rules: Iterable[NoiseRule], baseline: Snapshot, after: Snapshot) -> None:
        self._baseline, self._after = baseline, after
        self._daemons = Daemons(baseline, after)
        self._names = {user.uid: name for name, user in reversed((baseline.state.users | after.state.users).items())}
        self._rules: dict[str, list[tuple[re.Pattern[str], NoiseRule]]] = {}
        for rule in (*built_in_rules(), *site_rules):
            pattern = re.compile("|".join(f"(?:{glob_pattern(glob)})" for glob in rule.subjects), re.DOTALL)
            self._rules.setdefault(rule.kind, []).append((pattern, rule))
        self._rotated: set[str] = set()

    def remove_from(self, changes: Changes) -> dict[Ref, tuple[str, Change[Any]]]:
        """Take the noise out of `changes`, and return it with its reasons."""
        self._rotated = set(self._rotated_logs(changes))
        noise = {}
        for kind, table in changes.tables():
            for key, change in list(table.items()):
                if reason := self._reason(kind, key, change, changes):
                    noise[kind, key] = reason, table.pop(key)
        return noise

    def by_rule(self, kind: str, subject: str, word: ChangeWord = "changed", uid: int | None = None) -> str | None:
        owner = None if uid is None else self._names.get(uid, str(uid))
        for pattern, rule in self._rules.get(NOISE_KINDS.get(kind, ""), ()):
            if pattern.fullmatch(subject) and word in rule.changes and rule.owner in (None, owner):
                return rule.reason
        return None

    def _reason(self, kind: str, key: str, change: Change[Any], changes: Changes) -> str | None:
        if kind == "files":
            return self._file(key, change)
        if kind == "processes":
            return self._process(change)
        if kind == "services" and _comes_and_goes(change):
            return "Units that run once or on demand come and go."
        if kind == "sysctls" and change.word != "changed":
            return "Keys come and go with their module or device."
        if kind == "listeners" and (listener := change.after or change.before).ephemeral and key.startswith("udp/"):
            return (
                "Clients take UDP ports of the kernel's choosing."
                if not listener.processes or self._daemons.run(listener.processes)
                else None
            )
        if kind == "firewall" and not any(chain and (chain.rules or chain.policy == "drop") for chain in change):
            return "A chain without rules filters nothing."
        if kind == "network" and any(
            value in ("dynamic", "dhcp", "bgp", "ospf", "isis", "rip", "bird") for value in change
        ):
            return (
                "Leases and learnt routes come and go."
                if not changes.network.get(f"link {key.rpartition(' dev ')[2]}")
                else None
            )
        return self.by_rule(kind, key, change.word)

    def _file(self, path: str, change: Change[File]) -> str | None:
        before, after = change
        file = after or before
        assert file is not None
        if before and after and not file_differences(before, after) <= {"content", "target"}:
            return "Logs are rotated." if _log_name(path) in self._rotated and not after.mode & 0o002 else None
        if reason := self.by_rule("files", path, change.word, file.uid):
            return reason
        if places.is_log(path) and _log_name(path) in self._rotated:
            return "Logs are rotated."
        if places.is_log(path) and file.type == "f":
            if before and after and before.inode == after.inode and before.size <= after.size:
                return "Logs grow."
            return None if before or not self._daemons.own(path, file) else "A running service starts a log."
        if self._daemons.own(path, file) and _is_working_data(path, change):
            return "A running service keeps its own data."
        return None

    def _process(self, change: Change[Process]) -> str | None:
        before, process = change
        if process is None:
            assert before is not None
            return (
                "Processes end."
                if not self._daemons.is_lost(before)
                else self.by_rule("processes", before.command, "removed", before.uid)
            )
        if process.observer:
            return "It ran the probes."
        if self._daemons.started(process):
            return "Services start processes of their own."
        return self.by_rule("processes", process.command, "added", process.uid)

    def _rotated_logs(self, changes: Changes) -> Iterator[str]:
        """Logs that have moved on to a numbered name. A log that merely got shorter was truncated."""
        for path, (before, after) in changes.files.items():
            name = _log_name(path)
            if after and name != path and places.is_log(path) and (old := self._baseline.files.get(name)):
                renamed_or_packed = after.inode == old.inode or after.size >= old.size or path.endswith(("z", "2", "t"))
                if renamed_or_packed and before != after and name in self._after.files or after.inode == old.inode:
                    yield name


def _log_name(path: str) -> str:
    found = _ROTATED.fullmatch(path)
    return found[1] if found else path


def _is_working_data(path: str, change: Change[File]) -> bool:
    before, after = change
    if after and after.type == "s":
        return True
    # A service recycles its files; a whole folder that goes is more than that.
    gone_folder = before is not None and after is None and before.type == "d"
    copy = after is not None and before is None and (places.original_of(path) or places.is_dump(path))
    return bool(_WORKING_DATA.match(parent(path) + "/")) and not gone_folder and not copy


def _comes_and_goes(change: Change[Any]) -> bool:
    before, after = change
    if before and after and (before.enabled, before.masked, before.files) != (after.enabled, after.masked, after.files):
        return False
    unit = after or before
    if unit.transient or (after and after.state == "failed") or (before and before.enabled and not unit.oneshot):
        return False
    instance = change.word != "changed" and unit.on_demand and not unit.links and "@" in "".join(unit.files[:1])
    return bool(
        (before and after and (unit.oneshot or unit.on_demand))
        or (instance and not unit.accounts and unit.state != "running")
    )
