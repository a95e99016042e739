"""A process, service or container is left behind, as after `nohup ./watch.sh &`.

Stop and disable it.
Severity: medium, or low for a stopped container.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.finding import Severity
from ..case import Case, Flag, each
from ..daemons import lineage
from ..standing.seeds import unit_names


def check(case: Case) -> Iterator[Flag]:
    for name, (before, unit) in sorted(case.changes.services.items(), key=lambda item: not item[0].endswith(".socket")):
        if not unit or case.is_needed("services", name) or name.endswith((".mount", ".swap", ".target")):
            continue
        started = unit.state == "running" and not (before and before.state == "running")
        enabled = (
            unit.enabled
            and not (before and before.enabled)
            and not case.edits.keys().isdisjoint((*unit.links, *unit.files))
        )
        own = [path for path in unit.files if not path.startswith("/run/systemd/generator")]
        packaged = (
            before is None
            and case.installed.issuperset([unit.definition, *own])
            and not case.edits.keys() & set(unit.links)
        )
        if (started or enabled or (unit.transient and before is None)) and not packaged:
            state = "runs" if started else "starts at boot" if enabled else "was left behind"
            evidence = {
                "unit": name,
                "files": list(unit.files),
                "added": before is None,
                "manager": unit.manager,
                "was_enabled": bool(before and before.enabled),
            }
            covers = case.graph.belongings(("services", name))
            severity = "medium" if unit.transient else case.lasting("medium")
            suspect: Severity | None = "medium" if unit.enabled else None
            message = f"The service {state}, {case.unneeded}."
            yield Flag(
                name, severity, message, covers, evidence, unit_names(name), None, each("services", name), suspect
            )
    for name, (old, container) in case.changes.containers.items():
        if container and not (old and old.running >= container.running) and not case.is_needed("containers", name):
            message = f"The container {'runs' if container.running else 'is left over'}, {case.unneeded}."
            covers = case.graph.belongings(("containers", name))
            severity = case.lasting("medium") if container.running else "low"
            yield Flag(
                name,
                severity,
                message,
                covers,
                {"container": name, "engine": container.engine, "added": old is None},
                about=each("containers", name),
            )
    by_pid = {process.pid: process for process in case.now.processes.values()}
    new = {key: process for key, (_, process) in case.changes.processes.items() if process}
    # Parents first, so that each covers its children.
    for key, process in sorted(new.items(), key=lambda item: len(list(lineage(item[1], by_pid)))):
        if not case.is_needed("processes", key):
            message = f"The process still runs, as {case.user_name(process.uid)}, {case.unneeded}."
            evidence = {"pid": process.pid, "command": process.command, "process": key}
            yield Flag(
                process.command[:200],
                "medium",
                message,
                case.graph.belongings(("processes", key)),
                evidence,
                [process.name],
                process.started,
                each("processes", key),
            )
