"""The process whose end is a lab's end."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .._model.errors import HarnessError


class Owner(NamedTuple):
    pid: int
    started: int
    """Clock ticks since boot. Tells the owner from a later process with its pid, even if the clock is set."""

    @classmethod
    def of(cls, pid: int) -> Owner:
        started = _start_of_running(pid)
        if started is None:
            raise HarnessError(f"Process {pid}, which was to own the lab, has ended.")
        return cls(pid, started)

    def is_running(self) -> bool:
        return _start_of_running(self.pid) == self.started


def _start_of_running(pid: int) -> int | None:
    try:
        stat = Path(f"/proc/{pid}/stat").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return None
    fields = stat.rpartition(b")")[2].split()  # the name before it can hold spaces and brackets
    return None if fields[0] in (b"Z", b"X") else int(fields[19])
