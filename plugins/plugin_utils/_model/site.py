"""What a site tells the judge: its own noise, and the findings that it accepts."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field

from . import userfile, yamlfile
from .device import System
from .expect import Globs
from .paths import user_path
from .userfile import UserModel

T = TypeVar("T", bound=UserModel)

NoiseKind = Literal[
    "file",
    "process",
    "service",
    "port",
    "package",
    "account",
    "job",
    "sysctl",
    "module",
    "mount",
    "network",
    "firewall",
]
ChangeWord = Literal["added", "changed", "removed"]
Holds = Literal["data", "stamps", "records"]


class NoiseRule(UserModel):
    """Changes that a system makes by itself."""

    kind: NoiseKind = "file"
    subjects: Globs = Field(min_length=1)
    """Globs of paths, command lines, units, ports, names or keys."""
    changes: tuple[ChangeWord, ...] = ("added", "changed", "removed")
    """For a file, `changed` means its content alone: a new mode or owner is never noise."""
    holds: Holds | None = None
    """What such files are. `data`: no program, script, dump or archive. `stamps`: such data of at most 4 KiB.
    `records`: judged as another kind of state, whoever wrote them. By default they may be anything."""
    owner: str | None = None
    """The user that owns the file or runs the process."""
    system: System | Literal["freebsd"] | None = None
    """The only system that it holds on. OPNsense is also `freebsd`."""
    reason: str = Field(min_length=1)


class Waiver(UserModel):
    """Findings that stay visible and do not count."""

    filters = ("node", "expires")

    rule: str = Field(min_length=1)
    """A glob, such as `residue.*`."""
    subject: str = Field(min_length=1)
    """A glob."""
    node: str = "*"
    reason: str = Field(min_length=1)
    expires: date | None = None
    """The last day, in UTC, on which a run is covered."""


def load_entries(model: type[T], given: object, base: Path, origin: str) -> list[T]:
    """Read waivers or noise rules from a file, a list of files, or a list that holds the entries themselves."""
    entries: list[T] = []
    for item in given if isinstance(given, list) else [] if given is None else [given]:
        if not isinstance(item, str | Path):
            entries.append(userfile.parse(item, model, origin))
        elif not yamlfile.is_empty(path := user_path(str(item), base)):
            entries += userfile.load(path, list[model])  # type: ignore[valid-type]
    return entries
