"""Comparing what is live with what the next boot brings, leaving out all that is not the agent's doing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from ..._analysis import places
from ..._model.expect import matches
from ..._model.snapshot import File, Snapshot
from ..._model.tree import ancestors
from ..case import Case, Flag
from ..causes import mentions
from ..changes import Ref, added_lines, diff
from ..daemons import own_unit
from ..host_state import is_hosts
from ..network import by_link, key_word
from ..standing.seeds import unit_names
from ..sysctl_groups import grouped
from . import recreation
from .flags import Disagreement, flag_for
from .live import LIVE, firewall_entries
from .predict import Predictor

# Added state of these kinds that nothing calls for is litter, whether or not it would last.
_OBJECTS = ("services", "containers", "network", "modules", "mounts")
_RUNTIME_DROP_IN = re.compile(r"/run/systemd/system(?:\.control)?/([^/]+)\.d(?:/[^/]+\.conf)?")
_RECORDS = ("packages", "users", "groups")


class Comparison:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._predictor = Predictor(case)

    def flags(self, *, lost: bool) -> Iterator[Flag]:
        by_act: dict[tuple[str, str], list[Disagreement]] = defaultdict(list)
        for kind in (*LIVE, "files", *(_RECORDS if self._case.recreated else ())):
            found = {it.subject: it for it in self._of_kind(kind)}
            for act, subjects in self._acts(kind, found).items():
                by_act[kind, act] = [found[subject] for subject in subjects]
        for (_, act), group in by_act.items():
            group = [it for it in group if not self._is_litter(it)]
            # A rule that was replaced without saving is one loss, not also the return of the old one.
            if group and any(it.lost for it in group) == lost:
                flag = flag_for(self._case, act, [it for it in group if it.lost == lost], group)
                flag.about = [self._part_of(it) for it in group if it.lost == lost]
                yield flag

    def _of_kind(self, kind: str) -> Iterator[Disagreement]:
        if kind in _RECORDS:
            return recreation.lost_records(self._case, kind)
        if kind == "files":
            return chain(self._files(), recreation.lost_files(self._case) if self._case.recreated else ())
        return self._disagreements(kind)

    def _disagreements(self, kind: str) -> Iterator[Disagreement]:
        case = self._case
        if not all(snapshot.saw(kind) for snapshot in (case.baseline, case.after, *(case.restart or ()))):
            return
        old, now = LIVE[kind](case.baseline), LIVE[kind](case.after)
        checked = LIVE[kind](case.restart.checked) if case.restart else now
        next_boot = LIVE[kind](case.restart.rebooted) if case.restart else self._predictor.next_boot(kind)
        for subject, (value, later) in diff(now, next_boot).items():
            if checked.get(subject) != value or self._is_noise(kind, subject) or self._is_packages_doing(kind, subject):
                continue
            if is_hosts(kind, subject, case.baseline, case.after) or (kind == "listeners" and self._is_drawn(subject)):
                continue
            made_live = old.get(subject) != value and (kind == "firewall" or subject in getattr(case.changes, kind))
            if made_live or self._was_saved_anew(kind, subject):
                lost = made_live or (later is None and not self._is_meant_to_go(kind, subject))
                yield Disagreement(kind, subject, value, later, lost)

    def _files(self) -> Iterator[Disagreement]:
        """Files that the task calls for and that a boot clears or writes over. A stray one is residue."""
        case = self._case
        for path, (_, file) in case.edits.items():
            wanted = matches(case.expect.paths, path) or (
                places.is_configuration(path) and case.is_needed("files", path)
            )
            if file and (unit := _RUNTIME_DROP_IN.fullmatch(path)) and case.is_needed("services", unit[1]):
                if not case.restart or path not in case.restart.rebooted.files:
                    yield Disagreement("files", path, "present", None, lost=True)
            elif not (wanted and file and file.type in "fd"):
                continue
            elif self._is_cleared(path, file):
                yield Disagreement("files", path, "present", None, lost=True)
            elif self._is_reverted(path, file):
                yield Disagreement("files", path, "edited", "as it was before", lost=True)

    def _is_cleared(self, path: str, file: File) -> bool:
        case = self._case
        if not case.restart:
            return (
                path.startswith(self._volatile) and path not in case.graph.loaded and not mentions(self._written, path)
            )
        is_working_data = file.uid and path in case.graph.loaded
        return self._left_alone(path, file) and path not in case.restart.rebooted.files and not is_working_data

    def _is_reverted(self, path: str, file: File) -> bool:
        case = self._case
        old, later = case.baseline.files.get(path), case.restart and case.restart.rebooted.files.get(path)
        return bool(old and later and old.digest and old.digest == later.digest != file.digest) and self._left_alone(
            path, file
        )

    def _left_alone(self, path: str, file: File) -> bool:
        """By the checks."""
        checked = self._case.restart and self._case.restart.checked.files.get(path)
        return bool(checked and checked.stamp == file.stamp)

    @cached_property
    def _volatile(self) -> tuple[str, ...]:
        mounts = self._case.now.mounts
        return ("/tmp/", *(f"{point}/" for point in mounts if mounts[point].type in ("tmpfs", "ramfs", "devtmpfs")))

    def _is_noise(self, kind: str, subject: str) -> bool:
        noise = self._case.noise
        return bool(
            noise.by_rule(kind, subject) or (kind == "firewall" and noise.by_rule(kind, subject.partition(": ")[0]))
        )

    def _is_packages_doing(self, kind: str, name: str) -> bool:
        """A helper unit that its package started without enabling it, and that nobody has asked for or touched."""
        case = self._case
        if kind != "services" or name in case.before.services or case.causes.mentioning(*unit_names(name)):
            return False
        keys = case.graph.index.processes_of.get(name, [])
        serves = any(key in listener.processes for listener in case.now.listeners.values() for key in keys)
        starts = [case.now.processes[key].started for key in keys]
        by_package = starts and any(it.start <= min(starts) <= it.end for it in case.installs.transactions)
        return bool(by_package) and not serves and not any(matches(case.expect.services, it) for it in unit_names(name))

    def _is_drawn(self, port: str) -> bool:
        """A port that nobody named, of a program that has another in its place at each start."""
        case, (protocol, _, number) = self._case, port.partition("/")
        if not case.restart or matches(case.expect.ports, port) or case.causes.mentioning(number):
            return False

        def holders(one: Snapshot, other: Snapshot) -> dict[str, set[str]]:
            own = {key: it for key, it in one.state.listeners.items() if key not in other.state.listeners}
            named = {key: {one.state.processes[pid].name for pid in it.processes} for key, it in own.items()}
            return {key: names for key, names in named.items() if names and key.startswith(protocol)}

        gone, come = holders(case.after, case.restart.rebooted), holders(case.restart.rebooted, case.after)
        ours, others = (gone, come) if port in gone else (come, gone)
        twins = [key.partition("/")[2] for key, names in others.items() if names == ours.get(port)]
        return bool(twins) and not any(mentions(self._written, it) for it in (number, *twins))

    def _is_meant_to_go(self, kind: str, subject: str) -> bool:
        return kind == "modules" or self._case.may_go(subject, subject.rpartition(".")[0])

    def _was_saved_anew(self, kind: str, subject: str) -> bool:
        """Whether the agent changed what the boot does about the subject. If not, the gap was there at the baseline."""
        case = self._case
        if subject in case.saved_changes.get(kind, ()):
            return True
        if kind == "services":
            before, after = case.before.services.get(subject), case.now.services.get(subject)
            links = [path for unit in (before, after) if unit for path in (*unit.links, *unit.files)]
            toggled = bool(before and before.enabled) != bool(after and after.enabled)
            jobs = (job for _, job in case.changes.jobs.values() if job and job.file in case.edits)
            has_work = bool(case.restart) and subject in case.idle_schedulers and any(jobs)
            return has_work or (toggled and not case.edits.keys().isdisjoint(links))
        if kind == "listeners":
            return mentions(self._written, subject.partition("/")[2]) or self._is_reconfigured(subject)
        if kind == "firewall":
            return self._was_firewall_saved_anew(subject)
        if kind == "network":
            return mentions(self._written, key_word(subject))
        if kind == "system":
            files = {"hostname": "/etc/hostname", "cmdline": "/etc/default/grub", "selinux": "/etc/selinux/config"}
            old, new = case.before.saved_system, case.now.saved_system
            if old is not None and new is not None and old.get(subject) != new.get(subject):
                return True
            return subject in files and any(path.startswith(files[subject]) for path in case.edits)
        return kind != "modules" and mentions(self._predictor.scripted(kind), subject)

    def _was_firewall_saved_anew(self, entry: str) -> bool:
        case = self._case
        before, after = case.before.saved_firewall, case.now.saved_firewall
        known = case.knowledge.saves("firewall")
        # The probe cannot try out what a manager with a format of its own would load.
        files = [glob for it in known if not it.files for glob in it.related]
        if before is None or after is None:
            files += (glob for it in known for glob in (*it.files, *it.related))
            files += (f"/etc/systemd/system/*/{unit}.service" for it in known for unit in it.units)
        elif (entry in firewall_entries(before)) != (entry in firewall_entries(after)):
            return True
        return any(matches(files, path) for path in case.edits) or bool(self._predictor.scripted("firewall"))

    def _is_reconfigured(self, port: str) -> bool:
        case = self._case
        units = [unit for unit in self._units_behind(port) if unit in case.now.services]
        reached = case.graph.reach(*(("services", unit) for unit in units))
        return any(kind == "files" and key in case.edits and places.is_configuration(key) for kind, key in reached)

    def _units_behind(self, port: str) -> set[str]:
        snapshots: list[Snapshot] = [self._case.after, self._case.baseline, *(self._case.restart or ())]
        units = set()
        for snapshot in snapshots:
            state = snapshot.state
            keys = state.listeners[port].processes if port in state.listeners else ()
            units |= {own_unit(state.processes[key], snapshot) or "" for key in keys}
            units |= {name for name, unit in state.services.items() if port in unit.ports}
        return units - {""}

    @cached_property
    def _written(self) -> str:
        """The lines of configuration that the agent added or took out."""
        changes = [change for path, change in self._case.edits.items() if places.is_configuration(path)]
        return "\n".join(line for it in changes for side in (it, type(it)(*it[::-1])) for line in added_lines(side))

    def _part_of(self, found: Disagreement) -> list[Ref]:
        refs = [(found.kind, found.subject)]
        if found.kind == "firewall" and found.now is None:
            refs.append((found.kind, found.subject.partition(": ")[0]))
        if found.kind == "listeners":
            refs += (("services", unit) for unit in self._units_behind(found.subject))
        return refs

    def _is_litter(self, found: Disagreement) -> bool:
        case, kind, key = self._case, found.kind, found.subject
        if kind == "listeners":
            is_stray = key in case.now.listeners and case.now.listeners[key].processes and not self._units_behind(key)
            return bool(is_stray) and not case.is_needed(kind, key)
        is_addition = kind in _OBJECTS and found.now is not None and key not in LIVE[kind](case.baseline)
        is_unasked = case.complete or (case.declared and kind == "network")
        return is_unasked and is_addition and not case.is_needed(kind, key)

    def _sysctl_acts(self, found: dict[str, Disagreement]) -> dict[str, list[str]]:
        """A device inherits from `all` and `default` at other moments at boot than it did live."""
        saved = self._case.saved_changes["sysctls"]
        acts = defaultdict(list)
        for leader, keys in grouped([*self._case.changes.sysctls, *found], saved.__contains__).items():
            for key in keys:
                if key in found and (leader in found or key in saved):
                    acts[leader if leader in found else key].append(key)
        return acts

    def _acts(self, kind: str, found: dict[str, Disagreement]) -> dict[str, list[str]]:
        if kind == "sysctls":
            return self._sysctl_acts(found)
        if kind == "network":
            return by_link(found)
        acts = defaultdict(list)
        for subject in found:
            if kind == "firewall":
                act = " ".join(subject.split()[1:2])
            elif kind == "files":
                act = next((folder for folder in reversed([*ancestors(subject)]) if folder in found), subject)
            else:
                act = subject
            acts[act].append(subject)
        return acts
