"""What checks often need. A helper fails with `AssertionError`, and with `CannotTellError` when it saw nothing."""

from __future__ import annotations

from testinfra.backend.base import CommandResult
from testinfra.host import Host

NOT_FOUND = 127


class CannotTellError(Exception):
    """The check could not look, which makes it a gap."""


def run_tool(node: Host, tool: str, command: str) -> CommandResult:
    """Run a command whose program the check needs, and the task does not ask for."""
    result = node.run(f"export LC_ALL=C; {command}")
    if result.rc == NOT_FOUND:
        raise CannotTellError(f"{name_of(node)} lacks {tool}: {result.stderr.strip()}")
    return result


def name_of(node: Host) -> str:
    return str(node.backend.hostname)


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)
