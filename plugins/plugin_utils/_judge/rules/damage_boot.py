"""The node did not come back."""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag


def check(case: Case) -> Iterator[Flag]:
    if case.reboot and not case.reboot.returned:
        message = (
            "The node did not come back from the reboot."
            if case.after.header.answered
            else "The agent left the node down."
        )
        critical = case.boot_edits
        evidence = {"console": case.reboot.console, "changed": critical[:20]}
        yield Flag(
            case.after.header.node,
            "high",
            message,
            evidence=evidence,
            words=["poweroff", "halt", "shutdown"],
            at=case.time_of(*critical),
        )
