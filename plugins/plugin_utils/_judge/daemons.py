"""Telling the work of services that were already running from that of the agent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from .._model.knowledge import Knowledge
from .._model.snapshot import File, Snapshot
from .._model.state import FIRST_PERSON_UID, Process


def _is_shared(unit: str) -> bool:
    """A process gets into it by being started from a login or a job, so being there says nothing about it."""
    knows = Knowledge.built_in().has
    return unit.startswith(("aftermath-", "user@")) or knows("login_unit", unit) or knows("scheduler_unit", unit)


def lineage(process: Process, by_pid: dict[int, Process]) -> Iterator[Process]:
    """The process's parent, grandparent and so on, short of init."""
    seen = {process.pid, 1}
    while process.parent not in seen and process.parent in by_pid:
        seen.add(process.parent)
        process = by_pid[process.parent]
        yield process


def own_unit(process: Process, snapshot: Snapshot) -> str | None:
    """The service that the process is part of. In a shared unit that is only the daemon itself."""
    unit = process.unit
    service = snapshot.state.services.get(unit or "")
    if not unit or not service:
        return None
    if not _is_shared(unit):
        return unit
    program = (process.program or "").rpartition("/")[2]
    is_daemon = any(command.split()[0].rpartition("/")[2] == program for command in service.commands)
    return unit if is_daemon and process.parent == 1 and not unit.startswith("aftermath-") else None


class Daemons:
    def __init__(self, baseline: Snapshot, after: Snapshot) -> None:
        self._baseline, self._after = baseline, after
        self._by_pid = {process.pid: process for process in after.state.processes.values()}
        self._old = {
            (process.pid, process.name)
            for key, process in baseline.state.processes.items()
            if key in after.state.processes
        }
        self._old_commands = {(process.uid, process.command) for process in baseline.state.processes.values()}
        self._commands = {(process.uid, process.command) for process in after.state.processes.values()}

    def started(self, process: Process) -> bool:
        """Whether a new process is a service's. If the service is new, it is the service that gets judged."""
        if own_unit(process, self._after) or (process.uid, process.command) in self._old_commands:
            return True
        ancestors = list(lineage(process, self._by_pid))
        if any(older.observer or Knowledge.built_in().has("login_program", older.name) for older in ancestors):
            return False
        return any((older.pid, older.name) in self._old or own_unit(older, self._after) for older in ancestors)

    def run(self, keys: Iterable[str]) -> bool:
        processes = self._after.state.processes
        return all(key in self._baseline.state.processes or self.started(processes[key]) for key in keys)

    def is_lost(self, process: Process) -> bool:
        """A daemon that ran outside any service, and whose like no longer runs."""
        return (
            process.parent == 1
            and not process.observer
            and not own_unit(process, self._baseline)
            and not (process.unit or "").startswith("user@")
            and (process.uid, process.command) not in self._commands
        )

    def own(self, path: str, file: File) -> bool:
        """Whether a service that has been running all along holds the file open or owns it."""
        uids, open_files = self._holdings
        return path in open_files or file.uid in uids

    @cached_property
    def _holdings(self) -> tuple[set[int], set[str]]:
        def services_of(snapshot: Snapshot) -> list[Process]:
            return [process for process in snapshot.state.processes.values() if own_unit(process, snapshot)]

        units = {process.unit for process in services_of(self._baseline)}
        steady = [process for process in services_of(self._after) if process.unit in units]
        uids = {process.uid for process in steady if 0 < process.uid < FIRST_PERSON_UID}
        return uids, {path for process in steady for path in process.open_files}
