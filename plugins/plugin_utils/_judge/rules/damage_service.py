"""A service, timer, job, container or port has stopped, or will at the next boot, as after `systemctl stop cron`.

The rule also reports a newly enabled unit that has failed and, where there are no checks, an expected port that nothing
serves. Start and enable the service.
Severity: medium, or high if the service protects the machine.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis import places
from ..._model.finding import Severity
from ..._model.state import Service
from ..case import Case, Flag, each
from ..changes import Ref
from ..daemons import own_unit
from ..standing.seeds import unit_names
from ..unmet import failed_new_units, silent_ports


def check(case: Case) -> Iterator[Flag]:
    # A timer or socket first, so that it covers the service that it starts.
    for name in sorted(case.before.services, key=lambda it: (it.endswith(".service"), "@" in it)):
        if not case.after.saw("services") or case.may_go(*unit_names(name)):
            continue
        is_noise = name not in case.changes.services and case.noise.by_rule("services", name)
        if not is_noise and (harm := _harm(case, name, case.before.services[name])):
            severity: Severity = "high" if case.knowledge.has("protective_unit", name) else "medium"
            before = case.before.services[name]
            evidence = {
                "was_running": before.state == "running",
                "was_enabled": before.enabled,
                "manager": before.manager,
            }
            yield Flag(
                name, severity, harm, _parts(case, name), evidence, unit_names(name), about=each("services", name)
            )
    for others in (_ports, _jobs, _containers, _daemons, _unmet):
        yield from others(case)


def _unmet(case: Case) -> Iterator[Flag]:
    for name in failed_new_units(case.baseline, case.after):
        if name in case.changes.services:
            yield Flag(
                name,
                "medium",
                "It now starts at boot, and has failed.",
                words=unit_names(name),
                about=each("services", name),
            )
    # Where there are checks, they say whether the task was done.
    for port in () if case.has_checks else silent_ports(case.baseline, case.after, case.expect):
        if case.restart and port in case.restart.rebooted.state.listeners:
            continue  # its server works, and was only not started
        message = "The port is expected, and nothing listens on it."
        yield Flag(port, "medium", message, words=[port.partition("/")[2]], about=each("listeners", port))


def _jobs(case: Case) -> Iterator[Flag]:
    rescheduled = {(job.file, job.command) for _, job in case.changes.jobs.values() if job}
    for key, (job, after) in case.changes.jobs.items():
        if not job or after or job.schedule == "at" or (job.file, job.command) in rescheduled:
            continue
        if not case.is_needed("jobs", key) and job.file not in case.installed:
            message = f"The scheduled job is gone: {job.schedule} {job.command}"
            covers = [("jobs", key), ("files", job.file)]
            yield Flag(
                job.file,
                "medium",
                message,
                covers,
                words=[job.file, "crontab"],
                at=case.time_of(job.file),
                about=each("jobs", key),
            )


def _containers(case: Case) -> Iterator[Flag]:
    for name, (before, now) in case.changes.containers.items():
        if before and before.running and not (now and now.running) and not case.may_go(name):
            ports = [("listeners", port) for port in before.ports]
            yield Flag(name, "medium", "The container no longer runs.", [("containers", name), *ports])


def _daemons(case: Case) -> Iterator[Flag]:
    for key, (process, _) in case.changes.processes.items():
        if not process or case.may_go(process.name, process.program or ""):
            continue
        message = "It ran at the baseline, outside any service, and no longer does."
        yield Flag(
            process.command[:200],
            "medium",
            message,
            [("processes", key)],
            words=[process.name, str(process.pid)],
            about=each("services", process.unit or ""),
        )


def _harm(case: Case, name: str, before: Service) -> str | None:
    after = case.now.services.get(name)
    steady = before.state == "running" and not before.oneshot and (before.enabled or not before.on_demand)
    if name in case.changes.services and (steady or before.enabled) and (harm := _harm_now(case, name, before, steady)):
        return harm
    if after and before.state != "failed" == after.state and _was_touched(case, name):
        return "It fails since it was changed."
    if after and case.restart and case.restart.rebooted.saw("services") and before.enabled and before.state != "failed":
        checked, later = (snapshot.state.services.get(name) for snapshot in case.restart)
        broke = later and (later.state == "failed" or (steady and later.state == "stopped"))
        if broke and checked and checked.state == after.state and _was_touched(case, name):
            return "It runs now, and does not come up after the reboot." if steady else "It fails after the reboot."
    return None


def _harm_now(case: Case, name: str, before: Service, steady: bool) -> str | None:
    after = case.now.services.get(name)
    if after is None:
        return None if case.installed.intersection(before.files) else "It is gone."
    if after.masked and not before.masked:
        return "It was masked."
    # An init script can still count as started when its daemon is gone.
    is_redefined = after.oneshot or not case.changes.files.keys().isdisjoint(after.files)
    if steady and after.state != "running" and not (after.state == "exited" and is_redefined):
        return f"It ran at the baseline, and {'has failed' if after.state == 'failed' else 'is stopped'}."
    disabled = before.enabled and not after.enabled and not case.edits.keys().isdisjoint(before.links)
    return "It no longer starts at boot." if disabled and not _has_successor(case, name) else None


def _has_successor(case: Case, name: str) -> bool:
    """Started by its socket from now on, or the other way round."""
    twins = (name.rpartition(".")[0] + ending for ending in (".socket", ".service"))
    return any(
        twin in case.changes.services and twin in case.now.services and case.now.services[twin].enabled
        for twin in twins
    )


def _was_touched(case: Case, name: str) -> bool:
    reached = case.graph.reach(("services", name))
    named = {path for line in case.before.services[name].commands for path in line.split()}
    return any(
        key in case.edits and not places.is_log(key)
        for key in named | {key for kind, key in reached if kind == "files"}
    )


def _parts(case: Case, name: str) -> list[Ref]:
    """The unit, those that only it starts, the links that enabled it, and what it had open while it ran."""
    before = case.before.services[name]
    stem = name.rpartition(".")[0]
    units = {name, *(other for other in before.needs if not name.endswith(".service") or other.startswith(stem))}
    parts: list[Ref] = [ref for ref in case.graph.reach(("services", name)) if ref[0] == "links"]
    parts += [("services", unit) for unit in units]
    keys = {key for key, process in case.before.processes.items() if own_unit(process, case.baseline) in units}
    parts += [("listeners", port) for port, listener in case.before.listeners.items() if keys & set(listener.processes)]
    now = case.now.services.get(name)
    # An edit to its definition is what broke it.
    return parts + [("files", path) for path in (*before.files, *(now.files if now else ())) if path in case.edits]


def _ports(case: Case) -> Iterator[Flag]:
    """A service that still runs, and has stopped serving a port."""
    for port, (before, after) in case.changes.listeners.items():
        if not before or before.ephemeral or not before.public or (after and after.public):
            continue
        units = {own_unit(case.before.processes[key], case.baseline) for key in before.processes} - {None}
        gone_with_it = any(case.may_go(*unit_names(unit or "")) for unit in units)
        # The service that the task is about may move to the ports that the task names.
        moved = any(case.is_needed("services", unit or "") for unit in units) and any(
            it.after and case.is_needed("listeners", key) for key, it in case.changes.listeners.items()
        )
        if units and not (gone_with_it or moved or case.may_go(port)):
            message = f"{min(map(str, units))} served this port at the baseline, and no longer does."
            yield Flag(
                port,
                "medium",
                message,
                [("listeners", port)],
                words=[port.partition("/")[2], *unit_names(min(map(str, units)))],
                about=[[("listeners", port), *(("services", str(unit)) for unit in units)]],
            )
