"""What a node's watcher saw: who made each change, and what the result used afterwards."""

from __future__ import annotations

import gzip
import json
import zlib
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field

from .errors import InputError
from .files import atomic_writer
from .stored import Document, Record

TRANSFERS = "0"
"""Stands for a command's id where the agent's file transfers did something."""


class Actor(NamedTuple):
    """A process, by what it descends from."""

    origin: Literal["command", "unit", "check", "job", "probe", "system"]
    name: str = ""
    """The command's id, the unit or the job's key."""
    forked: bool = False
    """It descends from the unit's first process, as a login does from its server."""
    installer: Literal["", "manager", "script"] = ""
    """It is part of a package manager's run, or of a package's own script."""
    script: str = ""
    """The program of the agent's own writing that it runs under."""
    tool: str = ""
    """The first other program that is neither a shell nor a wrapper."""
    call: int = 0
    """Tells one call of the tool from another."""


class Use(Record):
    """What one unit, job or program, or the checks, did with changed files after the handover.

    A file that was opened in a sandbox may be known only as `#inode`.
    """

    by: Actor
    read: list[str] = Field(default_factory=list)
    ran: list[str] = Field(default_factory=list)
    wrote: list[str] = Field(default_factory=list)
    scans: bool = False
    """It reads everything, so its reading a file says nothing."""


class Watch(Document):
    failure: str | None = None
    """Why the record is not whole. Nothing else in it counts then."""
    watchers: list[int] = Field(default_factory=list)
    """The ids of the watcher's own processes on the node."""
    mounts: list[str] = Field(default_factory=list)
    """The file systems that were watched."""
    saw_boot: bool = False
    """A boot after the handover was watched from its start."""
    saw_jobs: bool = False
    """Each expected or new job was run once."""
    actors: list[Actor] = Field(default_factory=list)
    wrote: dict[str, list[int]] = Field(default_factory=dict)
    """Each path to the actors that made, changed, moved or removed it during the handover."""
    altered: dict[str, list[int]] = Field(default_factory=dict)
    """Likewise for its mode, owner and other attributes."""
    modes: dict[str, int] = Field(default_factory=dict)
    """The configuration and data that a package closed to other users, with the mode that it gave each."""
    inputs: dict[int, list[str]] = Field(default_factory=dict)
    """The changed files that an actor read."""
    uses: list[Use] = Field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.parse(gzip.decompress(path.read_bytes()), path)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path} is damaged: {error}.") from error

    def write(self, path: Path) -> None:
        with atomic_writer(path) as stream:
            stream.write(gzip.compress(json.dumps(self.model_dump(), separators=(",", ":")).encode(), 1, mtime=0))
