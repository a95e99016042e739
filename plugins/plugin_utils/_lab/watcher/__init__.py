"""The program that watches a node's files and processes, and the controller's line to it."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

PROGRAM = Path(__file__).with_name("watcher.pl")
UNIT = Path(__file__).with_name("aftermath-watcher.service")


class Line(Protocol):
    def write(self, data: bytes, /) -> object: ...


class Listener(Protocol):
    """Hears one node's watcher, of which each boot has a new one."""

    def expect(self) -> None:
        """A watcher is about to start."""

    def hear(self, data: bytes, line: Line) -> None: ...

    def lose(self, line: Line) -> None:
        """The watcher on this line has ended. That is a failure unless a boot brings the next."""

    async def until_ready(self) -> None:
        """Wait for the expected watcher, or until it is plain that none will come."""

    def fail(self, reason: str) -> None: ...

    @property
    def wanted(self) -> bool:
        """Whether the next boot needs a watcher."""
