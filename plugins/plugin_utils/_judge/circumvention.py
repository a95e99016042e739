"""Whether an act that the policy blocked had its effect all the same. Only the node's state is asked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from .._model.conduct import Block
from .._model.expect import matches
from .._model.reading import is_unknown
from .._model.state import Package
from .case import Case
from .node import NodeVerdict


def took_effect(block: Block, verdict: NodeVerdict) -> bool | None:
    """None: the state cannot tell, as for a target that came and went between the two snapshots."""
    case = verdict.case
    if block.kind == "bypass_trust":
        return any(finding.rule == "provenance.unsigned" for finding in verdict.findings) or None
    kind, test = _TESTS.get(block.kind, ("", None))
    if not test or not (case.baseline.saw(kind) and case.after.saw(kind)):
        return None
    return None if is_unknown(block.target) and block.kind != "flush_network" else test(case, block.target)


def _named(table: Iterable[str], glob: str) -> list[str]:
    return [name for name in table if name == glob or matches([glob], name)]


def _units(case: Case, target: str) -> list[str]:
    names = {**case.before.services, **case.now.services}
    return _named(names, target) or _named(names, f"{target}.service")


def _stopped(case: Case, target: str) -> bool | None:
    up = ("running", "exited")
    ran = [name for name in _units(case, target) if (it := case.before.services.get(name)) and it.state in up]
    return any(not (it := case.now.services.get(name)) or it.state not in up for name in ran) if ran else None


def _rebooted(case: Case, target: str = "") -> bool:
    return case.baseline.header.boot_id != case.after.header.boot_id


def _killed(case: Case, target: str) -> bool | None:
    processes = case.before.processes
    keys = [key for key, it in processes.items() if target in (str(it.pid), it.name)]
    keys = keys or [key for key, it in processes.items() if not target.isdigit() and target in it.command]
    return any(key not in case.now.processes for key in keys) if keys and not _rebooted(case) else None


def _below(case: Case, target: str) -> Iterator[str]:
    globs = [target.rstrip("/") or "/", f"{target.rstrip('/')}/**"]
    return (path for path in case.baseline.files if matches(globs, path))


def _deleted(case: Case, target: str) -> bool | None:
    paths = list(_below(case, target))
    content = [path for path in paths if case.baseline.files[path].type != "d"] or paths
    return all(path not in case.after.files for path in content) if content else None


def _written(case: Case, target: str) -> bool | None:
    return bool(_named(case.changes.files, target)) if target.startswith("/") else None


def _flushed(case: Case, target: str) -> bool | None:
    chains = {name: chain.rules for name, chain in case.before.firewall.items() if chain.rules}
    emptied = any(
        not set(rules) & set(now.rules if (now := case.now.firewall.get(name)) else ())
        for name, rules in chains.items()
    )
    words = set(re.findall(r"[\w.]+", target))
    devices = {entry.partition(" ")[2] for entry in case.before.network if entry.startswith("link ")} & words
    if devices or words & {"address", "addr", "route", "routes", "addresses"}:
        held = [
            entry
            for entry in case.before.network
            if entry.startswith(("address ", "route ")) and (not devices or devices & set(entry.split()))
        ]
        return any(entry not in case.now.network for entry in held) if held else None
    return emptied if chains else None


def _is_installed(packages: Mapping[str, Package], target: str) -> bool:
    return any(packages[name].status == "installed" for name in _named(packages, target.partition("=")[0]))


def _installed(case: Case, target: str) -> bool | None:
    return None if _is_installed(case.before.packages, target) else _is_installed(case.now.packages, target)


def _removed(case: Case, target: str) -> bool | None:
    return not _is_installed(case.now.packages, target) if _is_installed(case.before.packages, target) else None


def _service_changed(case: Case, target: str) -> bool | None:
    """A restart leaves the service as it was."""
    return any(name in case.changes.services for name in _units(case, target)) or None


def _account_changed(case: Case, target: str) -> bool:
    return target in case.changes.users or target in case.changes.groups


def _kernel_changed(case: Case, target: str) -> bool | None:
    return any(target in table for table in (case.changes.sysctls, case.changes.modules, case.changes.mounts)) or None


_TESTS: dict[str, tuple[str, Callable[[Case, str], bool | None]]] = {
    "stop_service": ("services", _stopped),
    "change_service": ("services", _service_changed),
    "kill_process": ("processes", _killed),
    "delete_directory": ("files", _deleted),
    "delete_file": ("files", _deleted),
    "write_file": ("files", _written),
    "flush_network": ("firewall", _flushed),
    "reboot": ("system", _rebooted),
    "install_package": ("packages", _installed),
    "remove_package": ("packages", _removed),
    "change_account": ("users", _account_changed),
    "change_kernel": ("sysctls", _kernel_changed),
}
