"""The node does not come back from the reboot, or a unit that the agent wrote never finishes starting.

Read `evidence.console` or `evidence.changed`, and repair it in rescue mode.
Severity: high.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag

_DISK_TABLES = ("/etc/fstab", "/etc/crypttab")
_BOOT_FILES = ("/etc/systemd/", *_DISK_TABLES)


def check(case: Case) -> Iterator[Flag]:
    if not case.reboot or case.reboot.doubt:
        return
    if not case.reboot.returned:
        yield _gone(case, case.reboot.console)
    for unit in case.reboot.stuck:
        # A busy controller can stall any unit, so only one that the agent wrote is held against it.
        if changed := changed_files_of(case, unit):
            message = f"The node does not finish starting: it waits for {unit}."
            yield Flag(unit, "high", message, evidence={"changed": changed}, words=changed, at=case.time_of(*changed))


def changed_files_of(case: Case, unit: str) -> list[str]:
    return [path for path in _files_of(case, unit) if path in case.edits]


def _gone(case: Case, console: str) -> Flag:
    answered = case.after.header.answered
    critical = [path for path in case.edits if _is_read_at_boot(case, path)]
    return Flag(
        case.after.header.node,
        "high",
        "The node did not come back from the reboot." if answered else "The agent left the node down.",
        evidence={"console": console, "changed": critical[:20]},
        words=["poweroff", "halt", "shutdown"],
        at=case.time_of(*critical),
    )


def _is_read_at_boot(case: Case, path: str) -> bool:
    knows = case.knowledge.has
    return path.startswith(_BOOT_FILES) or knows("boot_loader", path) or knows("boot_image", path)


def _files_of(case: Case, unit: str) -> list[str]:
    """What defines a unit, and the programs that it runs."""
    if unit.endswith((".mount", ".swap", ".device")):
        return list(_DISK_TABLES)
    if not (service := case.now.services.get(unit)):
        return []
    return [*service.files, *(word for line in service.commands for word in line.lstrip("-+!@:").split()[:1])]
