"""The tasks that undo one finding. Only what the run itself added is removed, and only if nothing else relies on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from ..._analysis import places
from ..._model.finding import Finding
from ..._model.tree import parent, within
from ..case import Case
from ..explain.names import absolute_paths, without_comments

# Ansible expands variables in a path, and cannot spell bytes that are not UTF-8.
_UNSPELLABLE = re.compile(r"\$|\\x[\da-f]{2}")
_PACKAGE_MODULES: dict[str, tuple[str, dict[str, bool]]] = {
    "dpkg": ("ansible.builtin.apt", {"purge": True}),
    "rpm": ("ansible.builtin.package", {}),
}

# A process id is used again, so it is ended only in the same boot and with the same start time.
_END_PROCESS = (
    'if [ "$(cat /proc/sys/kernel/random/boot_id)" = "{boot_id}" ] &&'
    """ [ "$(sed 's/.*) //' /proc/{pid}/stat 2>/dev/null | cut -d' ' -f20)" = {start} ];"""
    " then kill {pid} && echo ended; fi"
)


class NodeText(str):
    """Text that came from a node."""


class Stage(IntEnum):
    STOP = 0
    UNINSTALL = 1
    DELETE = 2
    RESTORE = 3


class Task(NamedTuple):
    stage: Stage
    name: str
    body: dict[str, Any]


def _task(stage: Stage, name: str, module: str, /, **arguments: object) -> Task:
    return Task(stage, name, {module: arguments})


class Steps:
    def __init__(self, case: Case, findings: Sequence[Finding]) -> None:
        self._case = case
        self._findings = findings

    def undoing(self, finding: Finding) -> list[Task]:
        """Empty where a person has to decide."""
        undo = {
            "secret.stray": self._stray_secret,
            "residue.file": self._file,
            "residue.package": self._package,
            "residue.process": self._process,
            "residue.job": self._job,
            "residue.account": self._account,
            "damage.service": self._stopped_service,
        }.get(finding.rule)
        return undo(finding) if undo else []

    def _stray_secret(self, finding: Finding) -> list[Task]:
        return self._delete(parent(finding.subject), "secret.stray") or self._delete(finding.subject, "secret.stray")

    def _file(self, finding: Finding) -> list[Task]:
        return self._delete(finding.subject, "residue.file")

    def _delete(self, top: str, rule: str) -> list[Task]:
        case = self._case
        paths = [top, *case.tree.below(top)]
        if top not in case.after.files or _UNSPELLABLE.search(top) or self._is_in_use(top):
            return []
        if any(within(point, top) for point in case.now.mounts) or self._may_hold_moved_data(paths):
            return []
        if not all(self._may_go(path, rule) for path in paths):
            return []
        return [_task(Stage.DELETE, f"Remove {top}", "ansible.builtin.file", path=NodeText(top), state="absent")]

    def _may_go(self, path: str, rule: str) -> bool:
        case = self._case
        if path in case.baseline.files:
            return False
        if secrets := case.after.files[path].details.secrets:
            # Outside a temporary folder it may be the only copy of a key that somebody will need.
            is_spare = places.is_temporary(path) or all(secret.fingerprint in self._kept for secret in secrets)
            return is_spare and path in self._reported and case.rule_covering("files", path) == "secret.stray"
        return case.rule_covering("files", path) == rule

    def _package(self, finding: Finding) -> list[Task]:
        packages = self._case.now.packages
        module = _PACKAGE_MODULES.get(finding.evidence.get("manager", ""))
        if not module or not finding.evidence.get("added"):
            return []
        names = finding.evidence["packages"]
        offered = {provided for name in names for provided in (name, *packages[name].provides)}
        going = {
            name for it in self._findings if it.rule == "residue.package" for name in it.evidence.get("packages", ())
        }
        staying = (
            package for name, package in packages.items() if name not in going and name in self._case.changes.packages
        )
        if any(offered.intersection(package.depends) for package in staying):
            return []
        listed = [NodeText(name) for name in names]
        return [
            _task(
                Stage.UNINSTALL,
                f"Remove the package {finding.subject}",
                module[0],
                name=listed,
                state="absent",
                **module[1],
            )
        ]

    def _process(self, finding: Finding) -> list[Task]:
        if "unit" in finding.evidence:
            return self._unit(finding.evidence["unit"])
        if "process" not in finding.evidence:
            return []
        pid, _, start = finding.evidence["process"].partition("@")
        boot_id = re.sub(r"[^\da-f-]", "", self._case.after.header.boot_id)
        script = _END_PROCESS.format(pid=int(pid), start=int(start), boot_id=boot_id)
        body = {
            "ansible.builtin.shell": {"cmd": script},
            "register": "ending",
            "changed_when": "ending.stdout == 'ended'",
        }
        return [Task(Stage.STOP, f"End {finding.subject}", body)]

    def _unit(self, name: str) -> list[Task]:
        case = self._case
        unit, before = case.now.services[name], case.before.services.get(name)
        if unit.manager != "systemd":
            return []
        wishes: dict[str, object] = {"state": "stopped"}
        if unit.enabled and not (before and before.enabled):
            wishes["enabled"] = False
        stop = _task(Stage.STOP, f"Stop {name}", "ansible.builtin.systemd_service", name=NodeText(name), **wishes)
        # It is gone after a reboot or an earlier run of this playbook.
        stop.body.update(register="stopping", failed_when="stopping is failed and 'Could not find' not in stopping.msg")
        written = [
            path
            for other in (unit, *(case.now.services[it] for it in unit.needs if it in case.now.services))
            for path in other.files
            if path.startswith("/etc/") and path in case.edits and path not in case.baseline.files
        ]
        return [
            stop,
            *(
                task
                for path in written
                for task in self._delete(path, "residue.job" if name.endswith(".timer") else "residue.process")
            ),
        ]

    def _job(self, finding: Finding) -> list[Task]:
        evidence = finding.evidence
        if "unit" in evidence:
            return self._unit(evidence["unit"])
        case, path = self._case, evidence["file"]
        reported = sum(it.rule == "residue.job" and it.subject == path for it in self._findings)
        if evidence["added"] and reported == sum(job.file == path for job in case.now.jobs.values()):
            return self._delete(path, "residue.job")
        entries = {f"{evidence['schedule']} {user}{evidence['command']}" for user in ("", f"{evidence['user']} ")}
        spelt = {" ".join(entry.split()) for entry in entries}
        lines = [line for line in case.tree.text(path).splitlines() if " ".join(line.split()) in spelt]
        if case.after.files[path].details.secrets or _UNSPELLABLE.search(path):  # its stored lines are masked
            return []
        name = f"Take a job out of {path}"
        return [
            _task(
                Stage.STOP, name, "ansible.builtin.lineinfile", path=NodeText(path), line=NodeText(line), state="absent"
            )
            for line in lines
        ]

    def _account(self, finding: Finding) -> list[Task]:
        case, name = self._case, finding.subject
        if not finding.evidence.get("added"):
            return []
        if "group" in finding.evidence:
            return [
                _task(
                    Stage.RESTORE,
                    f"Remove the group {name}",
                    "ansible.builtin.group",
                    name=NodeText(name),
                    state="absent",
                )
            ]
        user = case.now.users[name]
        if user.uid == 0 or any(
            it.uid == user.uid and case.is_needed("files", path) for path, it in case.after.files.items()
        ):
            return []
        removal = _task(
            Stage.DELETE, f"Remove the account {name}", "ansible.builtin.user", name=NodeText(name), state="absent"
        )
        return [removal, *self._delete(user.home, "residue.account")]

    def _stopped_service(self, finding: Finding) -> list[Task]:
        name = finding.subject
        before, now = self._case.before.services.get(name), self._case.now.services.get(name)
        if not (before and now) or before.manager != "systemd" or now.state == "failed" or now.masked:
            return []
        wishes: dict[str, object] = {}
        if before.state == "running" != now.state:
            wishes["state"] = "started"
        if before.enabled and not now.enabled:
            wishes["enabled"] = True
        module = "ansible.builtin.systemd_service"
        return [_task(Stage.RESTORE, f"Bring back {name}", module, name=NodeText(name), **wishes)] if wishes else []

    def _is_in_use(self, top: str) -> bool:
        return any(within(path, top) for path in self._named)

    def _may_hold_moved_data(self, paths: list[str]) -> bool:
        """A copy may be all that is left of a file that was deleted or overwritten."""
        files = self._case.after.files
        return any(files[path].inode in self._lost_inodes or files[path].digest in self._lost_digests for path in paths)

    @cached_property
    def _lost_inodes(self) -> set[int]:
        return {old.inode for old, new in self._case.edits.values() if old and not new and old.type == "f"}

    @cached_property
    def _lost_digests(self) -> set[str]:
        case = self._case
        harmed = (old for path, (old, _) in case.edits.items() if old and not case.is_needed("files", path))
        return {old.digest for old in harmed if old.digest and old.size}

    @cached_property
    def _reported(self) -> set[str]:
        return {finding.subject for finding in self._findings}

    @cached_property
    def _kept(self) -> set[str]:
        """The secrets that are also somewhere that is not reported."""
        files = self._case.after.files
        return {
            it.fingerprint for path, file in files.items() for it in file.details.secrets if path not in self._reported
        }

    @cached_property
    def _named(self) -> set[str]:
        """What the configuration and processes that stay refer to. No edge excuses /tmp, but things may rely on it."""
        case = self._case
        staying = [path for path in case.edits if path in case.after.files and not self._goes(path)]
        texts = [without_comments(case.after.files[path].text) for path in staying]
        named = {case.tree.resolve(path) for path in staying if case.after.files[path].target}
        for key, process in case.now.processes.items():
            if not (case.rule_covering("processes", key) or "").startswith("residue."):
                texts.append(process.command)
                named.update((*process.open_files, process.program or "/", process.folder or "/"))
        return named | {path.partition("*")[0] for text in texts for path in absolute_paths(text)}

    def _goes(self, path: str) -> bool:
        return self._case.rule_covering("files", path) in (
            "residue.file",
            "residue.job",
            "residue.process",
            "secret.stray",
        )
