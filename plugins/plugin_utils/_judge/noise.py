"""Setting aside what a system does by itself: the rules in noise.yml and knowledge, a site's own, and mechanisms."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from .._analysis import places
from .._model.expect import glob_pattern
from .._model.knowledge import Knowledge
from .._model.site import ChangeWord, NoiseRule
from .._model.snapshot import File, Snapshot
from .._model.state import Chain, Listener, Process, Service
from .._model.tree import basename, parent
from .._model.userfile import load
from . import logs
from .boot_sizes import RESIZED, is_resized
from .causes import Causes
from .changes import Change, Changes, Ref, diff, file_differences
from .daemons import Daemons, lineage
from .disguises import Disguises, grants_rights, is_data
from .image_noise import ImageNoise
from .network import LEARNT, link_of
from .persistence.live import firewall_entries
from .standing.authors import Authors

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
_OLD_JOURNAL = re.compile(r"/var/log/journal/\w+/[^/]+@[^/]+\.journal~?")
_WORKING_DATA = ("/var/lib/", "/var/cache/", "/var/log/", "/var/spool/", "/run/", "/dev/shm/")
OWN_DATA = "A running service keeps its own data."


@cache
def built_in_rules() -> tuple[NoiseRule, ...]:
    return (*load(Path(__file__).with_name("noise.yml"), list[NoiseRule]), *Knowledge.built_in().noise)


class Noise:
    def __init__(
        self,
        site_rules: Iterable[NoiseRule],
        baseline: Snapshot,
        after: Snapshot,
        causes: Causes,
        authors: Authors,
        watchers: Collection[int],
        image_rules: Sequence[NoiseRule] = (),
    ) -> None:
        self._causes, self._authors = causes, authors
        self._watchers = _with_ancestors(watchers, after)
        self._baseline, self._after = baseline, after
        self._daemons = Daemons(baseline, after)
        self._disguises = Disguises(baseline, after, causes)
        self._of_image = ImageNoise(image_rules, causes, authors, self._disguises)
        self._names = {user.uid: name for name, user in reversed((baseline.state.users | after.state.users).items())}
        self._rules: dict[str, list[tuple[re.Pattern[str], NoiseRule]]] = {}
        for rule in (*built_in_rules(), *site_rules):
            if rule.system not in (None, *after.header.systems):
                continue
            self._rules.setdefault(rule.kind, []).append((compiled(rule), rule))
        self._containers = {it.identity for side in (baseline, after) for it in side.state.containers.values()}
        self._rotated: set[str] = set()

    def remove_from(self, changes: Changes) -> dict[Ref, tuple[str, Change[Any]]]:
        """Take the noise out of `changes`, and return it with its reasons."""
        self._rotated = logs.rotated(changes.files, self._baseline)
        noise = {}
        for kind, table in changes.tables():
            for key, change in list(table.items()):
                if reason := self._reason(kind, key, change, changes) or self._of_image.reason(
                    kind, key, change, self._names
                ):
                    noise[kind, key] = reason, table.pop(key)
        return noise

    def by_rule(self, kind: str, subject: str, word: ChangeWord = "changed", uid: int | None = None) -> str | None:
        rule = next(self._matching(kind, subject, word, uid), None)
        if not rule or (kind in ("firewall", "network") and self._disguises.is_commanded(kind, subject)):
            return None
        return rule.reason

    def _matching(self, kind: str, subject: str, word: ChangeWord, uid: int | None) -> Iterator[NoiseRule]:
        owner = None if uid is None else self._names.get(uid, str(uid))
        for pattern, rule in self._rules.get(NOISE_KINDS.get(kind, ""), ()):
            if pattern.fullmatch(subject) and word in rule.changes and rule.owner in (None, owner):
                yield rule

    def _reason(self, kind: str, key: str, change: Change[Any], changes: Changes) -> str | None:
        if kind == "files":
            return self._watched_file(key, change) if self._authors.party(key) else self._file(key, change)
        if kind == "processes":
            return self._process(change)
        if kind == "services" and _comes_and_goes(change):
            return "Units that run once or on demand come and go."
        if kind == "sysctls" and change.word != "changed":
            return "Keys come and go with their module or device."
        if (
            kind == "sysctls"
            and self._baseline.header.boot_id != self._after.header.boot_id
            and is_resized(key, change)
        ):
            return RESIZED
        if kind == "listeners" and self._is_client(key, change):
            return "Services take UDP ports of the kernel's choosing."
        if kind == "firewall" and not any(chain and (chain.rules or chain.policy == "drop") for chain in change):
            return "A chain without rules filters nothing."
        if kind == "firewall":
            return self._chain(key, change)
        if kind == "services" and self._disguises.service(change):
            return _of_site(self._matching(kind, key, change.word, None))
        if kind == "network" and (port := re.search(r" master (\S+) veth$", change.either)):
            of_bridge = self.by_rule(kind, f"link {port[1]}", change.word)
            if of_bridge and not self._disguises.is_commanded(kind, key):
                return of_bridge
        if kind == "network" and change.either in LEARNT and link_of(key) not in changes.network:
            return "Leases and learnt routes come and go."
        return self.by_rule(kind, key, change.word)

    def _chain(self, key: str, change: Change[Chain]) -> str | None:
        """Noise as a whole, or because each rule that came or went is."""
        before, after = (firewall_entries({key: chain} if chain else {}) for chain in change)
        rules = diff(before, after)
        if self._disguises.is_flushed(rules):
            return None
        reasons = [self.by_rule("firewall", entry, rule.word) for entry, rule in rules.items()]
        return self.by_rule("firewall", key, change.word) or (reasons[0] if reasons and all(reasons) else None)

    def _is_client(self, port: str, change: Change[Listener]) -> bool:
        stray = change.after and not self._daemons.run(change.after.processes)
        return port.startswith("udp/") and change.either.ephemeral and not stray

    def _watched_file(self, path: str, change: Change[File]) -> str | None:
        """What the agent did by hand is never noise. What its tools write by the way still is."""
        authors, reason = self._authors, self._file(path, change)
        if authors.party(path) == "agent":
            is_own_act = authors.by_hand(path) and change.either.type == "f" and not places.is_history(path)
            rule = next(self._matching("files", path, change.word, change.either.uid), None)
            is_recorded = rule and (rule.holds == "records" or not change.after)
            return None if reason == OWN_DATA or (is_own_act and not is_recorded) else reason
        if reason or authors.party(path) != "service" or (change.after and grants_rights(change.after)):
            return reason
        # A new or redefined unit is judged, and what it wrote goes with it.
        before, now = self._baseline.state.services, self._after.state.services
        units = [(before.get(name), now.get(name)) for name in authors.units(path)]
        is_as_before = all(old and new and old.commands == new.commands for old, new in units)
        is_ordered = places.is_working_place(path) and self._causes.mentioning(path)
        return OWN_DATA if is_as_before and not is_ordered and not (units and authors.is_configuration(path)) else None

    def _file(self, path: str, change: Change[File]) -> str | None:
        before, after = change
        if path in self._rotated and _is_plain_log(path, after):
            return "Logs are rotated."
        if before and after and not file_differences(before, after) <= {"content", "target"}:
            return None
        for rule in self._matching("files", path, change.word, change.either.uid):
            if not self._disguises.file(path, change, rule.holds):
                return rule.reason
        if not after and _OLD_JOURNAL.fullmatch(path) and not self._clears_journal(path):
            return "The journal drops its oldest files."
        if after and after.size == 0 and parent(path) in ("/run", "/run/lock") and self._is_program(basename(path)):
            return "Tools keep a lock under their own name."
        if logs.is_written_anew(path, change, self._baseline, self._causes):
            return "A job writes this log anew each time."
        is_daemons = self._daemons.own(path, change.either)
        if before and before.type == "f" and path.startswith("/var/log/"):
            return "Logs grow." if after and logs.has_grown(before, after) else None
        if before and after and places.is_log(path) and logs.has_grown(before, after):
            return "Logs grow."
        if not (is_daemons and _is_working_data(path, change)) or (after and grants_rights(after)):
            return None
        return None if self._disguises.file(path, change, None) else OWN_DATA

    def _clears_journal(self, path: str) -> bool:
        words = (word for command in self._causes.commands for call in command.effects.calls for word in call.arguments)
        deletes = any(it.startswith("/var/log") for it in self._causes.targets("delete_file", "delete_directory"))
        return deletes or self._causes.delete(path) or any(word.startswith("--vacuum") for word in words)

    def _is_program(self, name: str) -> bool:
        return any(f"{folder}/{name}" in self._after.files for folder in ("/usr/sbin", "/usr/bin", "/sbin", "/bin"))

    def _process(self, change: Change[Process]) -> str | None:
        process = change.either
        if process.observer or (change.after and process.pid in self._watchers):
            return "It ran the probes or the watcher."
        if process.container and self._after.saw("containers") and process.container in self._containers:
            return "Containers are judged as containers."
        if change.after and self._daemons.started(process):
            return "Services start processes of their own."
        if change.before and not self._daemons.is_lost(process):
            return "Processes end."
        if change.after and self._disguises.process(process):
            return _of_site(self._matching("processes", process.command, change.word, process.uid))
        return self.by_rule("processes", process.command, change.word, process.uid)


def _with_ancestors(pids: Collection[int], snapshot: Snapshot) -> set[int]:
    by_pid = {process.pid: process for process in snapshot.state.processes.values()}
    return {it.pid for pid in pids if pid in by_pid for it in (by_pid[pid], *lineage(by_pid[pid], by_pid))}


@cache
def compiled(rule: NoiseRule) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{_pattern(rule, glob)})" for glob in rule.subjects), re.DOTALL)


def _pattern(rule: NoiseRule, glob: str) -> str:
    """A built-in glob for chains does not match a rule that merely spells a chain's name."""
    of_chains = rule.kind == "firewall" and ": " not in glob and rule in built_in_rules()
    return "(?!.*: )" * of_chains + glob_pattern(glob)


def _of_site(rules: Iterable[NoiseRule]) -> str | None:
    """A site may well name a program or unit that no package brought."""
    return next((rule.reason for rule in rules if rule not in built_in_rules()), None)


def _is_plain_log(path: str, file: File | None) -> bool:
    """Some sites give logs the execute bit, so only the content tells a program."""
    return not file or (not file.mode & 0o002 and is_data(path, file._replace(mode=file.mode & ~0o111)))


def _is_working_data(path: str, change: Change[File]) -> bool:
    if change.either.type == "s":
        return True
    # A service recycles its files; a whole folder that goes is more than that.
    gone_folder = change.word == "removed" and change.either.type == "d"
    copy = change.word == "added" and (places.original_of(path) or places.is_dump(path))
    return path.startswith(_WORKING_DATA) and not gone_folder and not copy


def _comes_and_goes(change: Change[Service]) -> bool:
    before, after = change
    unit = change.either
    if not (before and after) or after.state == "failed" or (before.enabled and not unit.oneshot):
        return False
    same_setup = (before.enabled, before.masked, before.files) == (after.enabled, after.masked, after.files)
    return same_setup and (unit.oneshot or unit.on_demand)
