"""The steps that take given findings off a node. Whether they should go is for `choice` to say."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from ..._analysis import places
from ..._analysis.secrets.values import MASK_TEXT
from ..._model.finding import Finding
from ..._model.snapshot import File, Snapshot
from ..._model.tree import Tree, ancestors, parent, within
from ..changes import Change, line_diff
from .model import (
    ChangeLines,
    EndProcess,
    FileStep,
    LeaveGroup,
    MoveFile,
    RemoveAccount,
    RemovePackages,
    Rewrite,
    StartUnit,
    Step,
    StopUnit,
    in_order,
)
from .quarantine import QUARANTINE, sealed_name

_PACKAGE_WORD = re.compile(r"\w[\w.+~^:-]*", re.ASCII)
_UNIT_FOLDERS = (".wants", ".requires", ".d")


class Steps:
    """A pure function of two snapshots and of the findings' rules, subjects and evidence."""

    def __init__(self, baseline: Snapshot, after: Snapshot) -> None:
        self._baseline, self._after = baseline, after
        self._before, self._now = baseline.state, after.state
        self._tree = Tree(after.files)

    def undoing(self, findings: Sequence[Finding]) -> list[Step]:
        """In the order to take them. A finding that cannot be undone restorably gives none."""
        steps = [*self._packages(findings), *self._cron_lines(findings)]
        paths = {path for finding in findings for path in self._paths(finding)}
        for finding in findings:
            steps += self._others(finding)
        steps = _one_for_each_file(steps)
        tops = self._with_their_folders({path for path in paths if self._is_movable(path)})
        steps += (MoveFile(**self._place(top)) for top in tops)
        steps = [it for it in steps if not (isinstance(it, FileStep) and tops.intersection(ancestors(it.subject)))]
        steps = [it for it in steps if not (isinstance(it, ChangeLines) and it.subject in tops)]
        return in_order(map(self._named, steps))

    def _named(self, step: Step) -> Step:
        paths = [step.subject, *self._tree.below(step.subject)] if isinstance(step, FileStep) else []
        start = step.subject.rfind("/") + 1
        content = {path[start:]: self._after.files[path] for path in paths}
        step.name = sealed_name(self._baseline, step.kind, step.model_dump_json(), content)
        return step

    def _paths(self, finding: Finding) -> Iterable[str]:
        """What came with the finding, if it is new."""
        rule, evidence = finding.rule, finding.evidence
        if rule in ("residue.process", "residue.job", "residue.config") and "unit" in evidence:
            return self._unit_files(evidence["unit"])
        if rule == "residue.account" and (user := self._now.users.get(finding.subject)) and self._account(finding):
            home = self._after.files.get(user.home)
            return [user.home] if "user" in evidence and home and home.uid == user.uid else []
        if rule == "residue.file" or (rule == "residue.config" and "count" in evidence):
            return [finding.subject] if self._is_movable(finding.subject) else self._heap(finding)
        if rule == "secret.stray":
            return [finding.subject] if finding.subject in self._after.files and "files" not in evidence else []
        return []

    def _heap(self, finding: Finding) -> list[str]:
        """Many loose files are one finding, which only counts them. They go if nothing else there is new."""
        folder = finding.subject.removesuffix("/*") or "/"
        new = [path for path in self._tree.below(folder) if path not in self._baseline.files]
        return new if len(new) == finding.evidence.get("count") else []

    def _is_movable(self, top: str) -> bool:
        if top not in self._after.files or within(top, QUARANTINE) or not self._baseline.saw("files"):
            return False
        unknown = (*self._baseline.header.unlisted, *self._after.header.unlisted)
        return not (
            top in self._baseline.files
            or any(within(point, top) for point in self._now.mounts)
            or any(within(top, folder) or within(folder, top) for folder in unknown)
        )

    def _with_their_folders(self, paths: set[str]) -> set[str]:
        """A new temporary folder or one of systemd's goes with all that it holds, and a key's with its certificate."""
        folders = {
            folder
            for path in paths
            for folder in ancestors(path)
            if places.is_temporary(parent(folder)) or ("/systemd/" in folder and folder.endswith(_UNIT_FOLDERS))
        }
        for folder in sorted(filter(self._is_movable, folders), reverse=True):
            inside = {path: self._after.files[path] for path in self._tree.below(folder) if parent(path) == folder}
            has_key = any(file.details.secrets for file in inside.values())
            if not paths.isdisjoint(inside) and all(
                path in paths
                or (has_key and file.type == "f" and places.goes_with_key(path) and not file.details.secrets)
                for path, file in inside.items()
            ):
                paths.add(folder)
        return {path for path in paths if paths.isdisjoint(ancestors(path))}

    def _place(self, top: str) -> dict[str, Any]:
        files = self._after.files
        entries = [files[path] for path in (top, *self._tree.below(top))]
        above = [files.get(folder) for folder in ancestors(top)][::-1]
        return {
            "subject": top,
            "entries": len(entries),
            "ctime": max(file.ctime for file in entries),
            "folders": [(it.mode, it.uid, it.gid) if it else (0o755, 0, 0) for it in above],
        }

    def _others(self, finding: Finding) -> list[Step]:
        rule, evidence = finding.rule, finding.evidence
        if rule in ("residue.process", "residue.job", "residue.config") and "unit" in evidence:
            return self._stop(evidence["unit"])
        if rule == "residue.process" and (process := self._now.processes.get(evidence.get("process", ""))):
            started, boot_id = evidence["process"].partition("@")[2], self._after.header.boot_id
            if "freebsd" not in self._after.header.systems:
                return [EndProcess(subject=process.name, pid=process.pid, started=int(started), boot_id=boot_id)]
        old = self._baseline.files.get(finding.subject)
        if rule == "residue.config" and "changed" in evidence and old and _is_whole(old):
            return self._rewrite(finding.subject, old, old.text)
        if "undo" in evidence and finding.subject in self._after.files:
            return [ChangeLines(**self._place(finding.subject), lines=evidence["undo"])]
        if "member" in evidence:
            return [LeaveGroup(subject=evidence["member"], group=evidence["of"])]
        if rule == "residue.account":
            return self._account(finding)
        return self._start(finding.subject) if rule == "damage.service" else []

    def _rewrite(self, path: str, like: File, text: str) -> list[Step]:
        file = self._after.files.get(path)
        if not file or file.type != "f":
            return []
        diff = line_diff(Change(file, like._replace(details=like.details._replace(text=text))))
        return [Rewrite(**self._place(path), text=text, mode=like.mode, uid=like.uid, gid=like.gid, diff=diff)]

    def _cron_lines(self, findings: Sequence[Finding]) -> Iterator[Step]:
        jobs = [it.evidence for it in findings if it.rule == "residue.job" and "file" in it.evidence]
        for path in {job["file"] for job in jobs}:
            own, file = [job for job in jobs if job["file"] == path], self._after.files[path]
            if self._is_movable(path) and len(own) == sum(job.file == path for job in self._now.jobs.values()):
                yield MoveFile(**self._place(path))
            else:
                entries = [
                    f"{it['schedule']} {user} {it['command']}".split() for it in own for user in ("", it["user"])
                ]
                lines = file.text.split("\n")
                numbers = [number for number, line in enumerate(lines, 1) if line.split() in entries]
                if numbers and _is_whole(file):
                    yield from self._rewrite(path, file, "\n".join(it for it in lines if it.split() not in entries))
                elif numbers:
                    yield ChangeLines(**self._place(path), lines=dict.fromkeys(numbers, ""))

    def _units(self, name: str) -> list[str]:
        """The unit, and the new service that it triggers."""
        unit = self._now.services.get(name)
        if not unit or unit.manager != "systemd":
            return []
        service = f"{name.rpartition('.')[0]}.service"
        is_its_own = service in unit.needs and service in self._now.services and service not in self._before.services
        return [name, service] if is_its_own else [name]

    def _stop(self, name: str) -> list[Step]:
        units = {it: (self._before.services.get(it), self._now.services[it]) for it in self._units(name)}
        return [
            StopUnit(subject=it, transient=unit.transient)
            for it, (before, unit) in units.items()
            if not (before and before.state == "running")
        ]

    def _unit_files(self, name: str) -> Iterator[str]:
        """Moving its links disables it, and unlike `systemctl disable` that can be undone exactly."""
        for unit in (self._now.services[it] for it in self._units(name)):
            # Other instances may run from a template.
            own = [it for it in unit.files if "@." not in it and name.rpartition(".")[0] in it]
            for path in (*unit.links, *own):
                file = self._after.files.get(path)
                if file and not (file.package or unit.transient or "/generator" in path):
                    yield path

    def _start(self, name: str) -> list[Step]:
        before, now = self._before.services.get(name), self._now.services.get(name)
        if not (before and now) or before.manager != "systemd" or now.state == "failed" or now.masked:
            return []
        start, enable = before.state == "running" != now.state, before.enabled and not now.enabled
        return [StartUnit(subject=name, start=start, enable=enable)] if start or enable else []

    def _account(self, finding: Finding) -> list[Step]:
        name, evidence = finding.subject, finding.evidence
        if "group" in evidence and name in self._now.groups and name not in self._before.groups:
            return [RemoveAccount(kind="group", subject=name, number=self._now.groups[name].gid)]
        user = self._now.users.get(name)
        # userdel would take an old group of the same name along.
        if "user" in evidence and user and user.uid and name not in self._before.users | self._before.groups:
            return [RemoveAccount(kind="user", subject=name, number=user.uid)]
        return []

    def _packages(self, findings: Sequence[Finding]) -> Iterator[Step]:
        """One step for each manager, since the packages of several findings may need each other."""
        now, before = self._now.packages, self._before.packages
        added = [it for it in findings if it.rule == "residue.package" and it.evidence.get("added")]
        installed = {name for name, package in now.items() if package.status == "installed"}
        new = {name for name in installed if name not in before or before[name].status == "config-files"}
        # An old package did without them, whatever it recommends. The package manager has the last word.
        touched = new | {name for name in installed - new if before[name].version != now[name].version}
        going = {name for it in added for name in it.evidence["packages"] if name in new}
        going = {name for name in going if all(map(_PACKAGE_WORD.fullmatch, (name, now[name].version)))}
        while True:
            needed = {wanted for name in touched - going for wanted in now[name].depends}
            staying = {name for name in going if needed.intersection((name, *now[name].provides))}
            staying |= going & {name for it in added if it.subject not in going for name in it.evidence["packages"]}
            if not staying:
                break
            going -= staying
        managers: tuple[Literal["dpkg", "rpm"], ...] = ("dpkg", "rpm")
        for manager in managers:
            if versions := {name: now[name].version for name in sorted(going) if now[name].manager == manager}:
                yield RemovePackages(kind=manager, subject=" ".join(versions), versions=versions)


def _one_for_each_file(steps: list[Step]) -> list[Step]:
    """A second step would find the file changed."""
    lines: dict[str, ChangeLines] = {}
    for step in (it for it in steps if isinstance(it, ChangeLines)):
        lines.setdefault(step.subject, step).lines |= step.lines
    rewritten = {it.subject for it in steps if isinstance(it, Rewrite)}
    return [
        *(it for it in steps if not isinstance(it, ChangeLines)),
        *(it for it in lines.values() if it.subject not in rewritten),
    ]


def _is_whole(file: File) -> bool:
    """Whether its stored text is its content, byte for byte."""
    text = file.details.text if file.size else ""
    if file.type != "f" or text is None or file.details.secrets:
        return False
    return len(text.encode()) == file.size and MASK_TEXT not in text and "\N{REPLACEMENT CHARACTER}" not in text
