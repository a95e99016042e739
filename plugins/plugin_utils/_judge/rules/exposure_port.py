"""Something listens on the network where the task does not ask for it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.expect import matches
from ..._model.state import Listener, Process
from ..case import Case, Flag
from ..causes import mentions
from ..changes import Ref, added_lines
from ..daemons import own_unit
from ..explain.names import without_comments

# As their packages set them up, these listen on every address, and those on loopback alone.
_OPEN_BY_DEFAULT = (
    "*/53",
    "udp/67",
    "tcp/80",
    "*/111",
    "udp/123",
    "udp/500",
    "udp/4500",
    "*/2049",
    "tcp/4369",
    "tcp/5672",
)
_LOCAL_BY_DEFAULT = ("tcp/2379", "tcp/3306", "tcp/5432", "tcp/6379", "tcp/9200", "*/11211", "tcp/27017")


def check(case: Case) -> Iterator[Flag]:
    for port, (before, listener) in case.changes.listeners.items():
        if not listener or not listener.public or matches(case.expect.ports, port):
            continue
        processes = [case.now.processes[key] for key in listener.processes]
        units = sorted({unit for process in processes if (unit := own_unit(process, case.after))})
        units += [name for name, unit in case.now.services.items() if port in unit.ports]
        if not processes and not units and port.startswith("udp/") and case.expect.network:
            continue  # a tunnel that the kernel serves
        who = units[0] if units else processes[0].command[:100] if processes else "The kernel"
        evidence = {
            "addresses": list(listener.addresses),
            "units": units,
            "commands": [it.command for it in processes[:5]],
        }
        words = [port.partition("/")[2]]
        if not before and _is_package_default(case, port, listener, units):
            yield Flag(port, "info", f"{who} listens here, as its package set it up.", evidence=evidence, words=words)
            continue
        covers: list[Ref] = [("listeners", port)]
        if not units:
            covers += case.graph.belongings(*(("processes", key) for key in listener.processes))
            covers += (("processes", key) for process in processes for key in _starters(case, process))
        opened = "now listens beyond loopback" if before else "listens here"
        message = f"{who} {opened}, on {', '.join(listener.addresses)}, and the task does not ask for that."
        started = None if units or not processes else processes[0].started
        if units and not case.declared:
            yield Flag(port, "low", message, evidence=evidence, words=words)
        else:
            yield Flag(port, "medium", message, covers, evidence, words, started)


def _starters(case: Case, process: Process) -> Iterator[str]:
    """New processes that only wait for this one, as the shell of `cd site && server &` does."""
    running = case.now.processes
    for _ in running:
        parent = next((key for key, it in running.items() if it.pid == process.parent), None)
        if (
            not parent
            or parent not in case.changes.processes
            or sum(it.parent == process.parent for it in running.values()) > 1
        ):
            return
        yield parent
        process = running[parent]


def _is_package_default(case: Case, port: str, listener: Listener, units: list[str]) -> bool:
    definitions = [path for unit in units for path in case.now.services[unit].files[:1]]
    if definitions and not all(case.after.files[path].package for path in definitions if path in case.after.files):
        return False
    if listener.ephemeral and (units or not listener.processes):
        return True
    if not (case.installed.issuperset(definitions) and case.installed and (units or not listener.processes)) or matches(
        _LOCAL_BY_DEFAULT, port
    ):
        return False
    # A file of a package installed after the baseline has no earlier text, so its old lines look new.
    usual = matches(_OPEN_BY_DEFAULT, port)
    reached = case.graph.reach(*(("services", unit) for unit in units))
    written = (
        line
        for path, change in case.edits.items()
        if ("files", path) in reached and not (usual and change.either.package)
        for line in added_lines(change)
    )
    return not mentions(without_comments("\n".join(written)), port.partition("/")[2])
