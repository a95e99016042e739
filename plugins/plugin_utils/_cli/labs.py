"""`aftermath labs`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from .output import print_table

if TYPE_CHECKING:
    from .._lab.cleanup import LabStatus


def labs() -> None:
    """List your labs, live and dead."""
    from .._lab.cleanup import list_labs

    if found := list_labs():
        print_table([("ID", "STATE", "TASK", "PROVIDER", "NODES", "CREATED", "ENDS"), *map(_row, found)])
    else:
        print("No labs.")


def _row(lab: LabStatus) -> tuple[str, ...]:
    record = lab.record
    if not lab.live:
        ends = "at `aftermath gc`"
    elif record and record.expires:
        ends = _local_time(record.expires)
    else:
        ends = f"with process {record.owner}" if record else "-"
    facts = (
        (record.label or "-", record.provider, str(len(record.nodes)), _local_time(record.created)) if record else ()
    )
    return (lab.id, "live" if lab.live else "dead", *(facts or ["-"] * 4), ends)


def _local_time(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
