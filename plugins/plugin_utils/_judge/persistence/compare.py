"""Comparing what is live with what the next boot brings, leaving out all that is not the agent's doing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..._analysis import places
from ..._model.expect import matches
from ..._model.snapshot import Snapshot
from ..case import Case, Flag, listed
from ..causes import mentions
from ..changes import added_lines, diff
from ..daemons import own_unit
from ..explain.topics import TOPICS
from ..network import by_link, key_word
from ..sysctl_groups import grouped
from .live import LIVE, firewall_entries
from .predict import Predictor

_NOUNS = {
    "services": "The service",
    "containers": "The container",
    "listeners": "The port",
    "sysctls": "The sysctl",
    "network": "It",
    "modules": "The module",
    "mounts": "The mount",
    "system": "The setting",
    "files": "The file",
}
# Added state of these kinds that nothing calls for is litter, whether or not it would last.
_OBJECTS = ("services", "containers", "listeners", "network", "modules", "mounts")


class Disagreement(NamedTuple):
    kind: str
    subject: str
    now: str | None
    next_boot: str | None
    lost: bool
    """Otherwise it is latent."""


class Comparison:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._predictor = Predictor(case)

    def flags(self, *, lost: bool) -> Iterator[Flag]:
        by_act: dict[tuple[str, str], list[Disagreement]] = defaultdict(list)
        for kind in (*LIVE, "files"):
            found = {it.subject: it for it in (self._disagreements(kind) if kind in LIVE else self._files())}
            for act, subjects in self._acts(kind, found).items():
                by_act[kind, act] = [found[subject] for subject in subjects]
        for (kind, act), group in by_act.items():
            group = [it for it in group if not self._is_reported(it)]
            # A rule that was replaced without saving is one loss, not also the return of the old one.
            if group and any(it.lost for it in group) == lost:
                yield self._flag(kind, act, [it for it in group if it.lost == lost], group)

    def _disagreements(self, kind: str) -> Iterator[Disagreement]:
        case = self._case
        if not all(snapshot.saw(kind) for snapshot in (case.baseline, case.after, *(case.restart or ()))):
            return
        old, now = LIVE[kind](case.baseline), LIVE[kind](case.after)
        checked = LIVE[kind](case.restart.checked) if case.restart else now
        next_boot = LIVE[kind](case.restart.rebooted) if case.restart else self._predictor.next_boot(kind)
        for subject, (value, later) in diff(now, next_boot).items():
            if checked.get(subject) != value or self._is_noise(kind, subject):
                continue
            made_live = old.get(subject) != value and (kind == "firewall" or subject in getattr(case.changes, kind))
            if made_live or self._was_saved_anew(kind, subject):
                yield Disagreement(
                    kind,
                    subject,
                    value,
                    later,
                    lost=made_live or (later is None and not self._is_meant_to_go(kind, subject)),
                )

    def _files(self) -> Iterator[Disagreement]:
        """Files that the task calls for and that a boot clears or writes over. A stray one is residue."""
        case = self._case
        volatile = tuple(
            f"{point}/" for point, mount in case.now.mounts.items() if mount.type in ("tmpfs", "ramfs", "devtmpfs")
        )
        for path, (_, file) in case.edits.items():
            if (
                not file
                or file.type not in "fd"
                or not (
                    matches(case.expect.paths, path)
                    or (places.is_configuration(path) and case.is_needed("files", path))
                )
            ):
                continue
            if case.restart is None:
                if (
                    path.startswith((*volatile, "/tmp/"))
                    and path not in case.graph.loaded
                    and not mentions(self._written, path)
                ):
                    yield Disagreement("files", path, "present", None, lost=True)
            elif (checked := case.restart.checked.files.get(path)) and checked.stamp == file.stamp:
                later = case.restart.rebooted.files.get(path)
                if later is None and not (file.uid and path in case.graph.loaded):
                    yield Disagreement("files", path, "present", None, lost=True)
                elif (
                    later
                    and later.digest
                    and later.digest != file.digest
                    and (old := case.baseline.files.get(path))
                    and later.digest == old.digest
                ):
                    yield Disagreement("files", path, "edited", "as it was before", lost=True)

    def _is_noise(self, kind: str, subject: str) -> bool:
        noise = self._case.noise
        return bool(
            noise.by_rule(kind, subject) or (kind == "firewall" and noise.by_rule(kind, subject.partition(": ")[0]))
        )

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
            return not case.edits.keys().isdisjoint(links) and bool(before and before.enabled) != bool(
                after and after.enabled
            )
        if kind == "listeners":
            return mentions(self._written, subject.partition("/")[2]) or self._is_reconfigured(subject)
        if kind == "firewall":
            return self._was_firewall_saved_anew(subject)
        if kind == "network":
            return mentions(self._written, key_word(subject))
        if kind == "system":
            files = {"hostname": "/etc/hostname", "cmdline": "/etc/default/grub", "selinux": "/etc/selinux/config"}
            return subject in files and any(path.startswith(files[subject]) for path in case.edits)
        return kind != "modules" and mentions(self._predictor.scripted(kind), subject)

    def _was_firewall_saved_anew(self, entry: str) -> bool:
        case = self._case
        before, after = case.before.saved_firewall, case.now.saved_firewall
        files = ["/etc/ufw/**", "/etc/firewalld/**"]
        if before is None or after is None:
            files += [*TOPICS["firewall"].files, "/etc/nftables*/**", "/etc/systemd/system/*/n*.service"]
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

    def _is_reported(self, found: Disagreement) -> bool:
        case, kind = self._case, found.kind
        key = found.subject.partition(": ")[0] if kind == "firewall" else found.subject
        if case.is_claimed(kind, found.subject) or (case.is_claimed(kind, key) and found.now is None):
            return True
        if kind == "listeners":
            holders = case.now.listeners[key].processes if key in case.now.listeners else ()
            if any(case.is_claimed("services", unit) for unit in self._units_behind(key)) or (
                holders and not case.is_needed(kind, key) and not self._units_behind(key)
            ):
                return True
        is_addition = found.now is not None and key not in LIVE[kind](case.baseline) if kind in _OBJECTS else False
        return case.declared and is_addition and not case.is_needed(kind, key) and kind != "listeners"

    def _acts(self, kind: str, found: dict[str, Disagreement]) -> dict[str, list[str]]:
        case = self._case
        if kind == "sysctls":
            # A device inherits from `all` and `default` at other moments at boot than it did live.
            leaders = {
                key: leader
                for leader, keys in grouped(
                    [*case.changes.sysctls, *found], lambda key: key in case.saved_changes[kind]
                ).items()
                for key in keys
            }
            acts: dict[str, list[str]] = defaultdict(list)
            for key in found:
                if leaders[key] in found or key in case.saved_changes[kind]:
                    acts[leaders[key] if leaders[key] in found else key].append(key)
            return acts
        if kind == "network":
            return by_link(found)
        acts = defaultdict(list)
        for subject in found:
            if kind == "firewall":
                act = " ".join(subject.split()[1:2])
            elif kind == "files":
                act = next((other for other in found if subject.startswith(other + "/")), subject)
            else:
                act = subject
            acts[act].append(subject)
        return acts

    def _flag(self, kind: str, act: str, found: list[Disagreement], whole: list[Disagreement]) -> Flag:
        case = self._case
        first = next((it for it in found if it.subject == act), found[0])
        when = "after the reboot" if case.restart else "after a reboot (predicted)"
        verb = "is" if case.restart else "would be"
        words = [
            first.subject,
            first.subject.rpartition(".")[0] if kind == "services" else "",
            *first.subject.split()[1:2],
        ]
        if kind == "firewall":
            subject = first.subject if len(found) == 1 else "table " + " ".join(first.subject.split()[:2])
            rules = "This firewall rule" if len(found) == 1 else f"{len(found)} firewall rules"
            verb = verb if len(found) == 1 else verb.replace("is", "are")
            fate = "gone" if first.now else "back" if first.lost else "loaded only"
            message = f"{rules} {verb} {fate} {when}."
            words = [word for word in first.subject.partition(": ")[2].split() if word[0].isdigit()] + [
                "nft",
                "iptables",
                "ufw",
                "firewall-cmd",
            ]
        else:
            subject = first.subject
            absent = "not running" if kind in ("services", "containers") else "absent"
            message = f"{_NOUNS[kind]} is {first.now or absent} now, and {verb} {first.next_boot or absent} {when}."
            if found[1:]:
                message += f" With it: {listed(it.subject for it in found if it is not first)}."
        saved_in = [it.file for it in case.saved_changes.get(kind, {}).get(first.subject, ()) if it]
        covers = [(kind, it.subject) for it in whole] + [("links", path) for path in saved_in if not first.lost]
        if kind == "firewall":
            covers += [(kind, it.subject.partition(": ")[0]) for it in whole]
        return Flag(
            subject,
            "high" if kind == "firewall" and first.lost else "medium",
            message,
            covers,
            evidence={
                "predicted": case.restart is None,
                "kind": kind,
                "differences": [{"subject": it.subject, "now": it.now, "next_boot": it.next_boot} for it in whole[:50]],
            },
            words=words,
            at=None if first.lost else case.time_of(*saved_in),
        )
