"""Something listens on the network on a port that `expect` does not name, such as a file server started for a test.

Stop it, or bind it to loopback.
Severity: medium, or info for a package's default. On your own hosts a service's port can be low.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.expect import matches
from ..._model.state import Listener, Process
from ..case import Case, Flag
from ..causes import mentions
from ..changes import Ref, earlier_text
from ..daemons import own_unit
from ..standing.seeds import unit_names


def check(case: Case) -> Iterator[Flag]:
    for port, (before, listener) in case.changes.listeners.items():
        if not listener or not listener.public:
            continue
        if matches(case.expect.ports, port):
            if case.asking.keeps_local(port, is_only_port=len(case.expect.ports) == 1):
                message = f"It listens on {', '.join(listener.addresses)}, and the task speaks only of loopback."
                yield Flag(port, "medium", message, [("listeners", port)], {"addresses": list(listener.addresses)})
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
        message = f"{who} {opened}, on {', '.join(listener.addresses)}, {case.unasked}."
        started = None if units or not processes else processes[0].started
        if units and not (case.complete or case.expect.ports):
            yield Flag(port, "low" if before else "review", message, evidence=evidence, words=words)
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
    definitions = [path for unit in units if (path := case.now.services[unit].definition)]
    if definitions and not all(case.after.files[path].package for path in definitions if path in case.after.files):
        return False
    number = port.partition("/")[2]
    if any(it.endswith(f"/{number}") for it in case.expect.ports) and case.knowledge.has("open_port", port):
        return True  # the other protocol of an expected port
    held = {
        key for it, other in case.now.listeners.items() if matches(case.expect.ports, it) for key in other.processes
    }
    is_switched_on = any(link in case.edits for unit in units for link in case.now.services[unit].links)
    is_expected = any(matches(case.expect.services, it) for unit in units for it in unit_names(unit))
    if is_switched_on and case.expect.ports and not is_expected and held.isdisjoint(listener.processes):
        return False
    if listener.ephemeral and (units or not listener.processes):
        return True
    if not (
        case.packaged.issuperset(definitions) and case.installed and (units or not listener.processes)
    ) or case.knowledge.has("local_port", port):
        return False
    reached = case.graph.reach(*(("services", unit) for unit in units))
    # Where the package's own copy of a file is gone, its old lines cannot be told from new ones.
    usual = case.knowledge.has("open_port", port)
    written = "\n".join(
        line.text
        for path, change in case.edits.items()
        if ("files", path) in reached and not (usual and earlier_text(change) is None)
        for line in case.lines(path)
        if not line.is_comment
    )
    return not mentions(written, number)
