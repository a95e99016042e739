"""A command that has ended. Clients import this on every task, so it needs only the standard library."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Completed:
    status: int | None
    """The exit status, 128 plus the signal if one ended the command, or None if it timed out and was killed."""
    stdout: bytes
    stderr: bytes
    truncated: bool = False
    """A stream was longer than 128 MiB, and only its start is here."""

    @property
    def timed_out(self) -> bool:
        return self.status is None
