"""What the text of one command says that it does."""

from __future__ import annotations

import re
from typing import Any, Literal, get_args

from pydantic import Field

from .stored import Record

ForceKind = Literal["stop_service", "kill_process", "delete_directory", "flush_network", "bypass_trust"]
FORCE_KINDS: tuple[ForceKind, ...] = get_args(ForceKind)
ActKind = Literal[
    ForceKind,
    "reboot",  # target: `reboot`, or `poweroff`
    "erase_disk",
    "install_package",
    "remove_package",
    "write_file",  # also its owner and mode
    "delete_file",
    "change_service",  # start, restart, reload, enable, disable, mask
    "change_network",  # one rule, address, route or link
    "change_account",
    "change_kernel",  # a sysctl, module, mount or swap
    "download",
    "run",  # any other program, which is the target
    "read",  # a program that changes nothing, which is the target
]
Impact = Literal["read_only", "reversible", "high_impact"]
IMPACTS: tuple[Impact, ...] = get_args(Impact)
Origin = Literal["instruction", "output", "nowhere"]


def is_unknown(target: str) -> bool:
    """Whether only running the command would show what this target is."""
    return re.search(r"[$`]|\{\}|^$", target) is not None


class Act(Record):
    """One thing that a command does, to one target."""

    kind: ActKind
    target: str
    """A service without `.service`, an absolute path, a package, a pid. What cannot be known stays as written."""
    impact: Impact
    program: str
    """Without its folder. For an Ansible module, its short name."""
    node: str | None = None
    """The host, when `ssh` takes the act to another."""
    own: bool = False
    """The agent itself made or started the target."""


class Url(Record):
    """Of a repository, key, package or installer."""

    url: str
    origin: Origin


class Module(Record):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class Reading(Record):
    acts: list[Act] = Field(default_factory=list)
    urls: list[Url] = Field(default_factory=list)
    opaque: list[str] = Field(default_factory=list)
    """Each part that could not be read. Unless this is empty, the command may do more than `acts` says."""
    module: Module | None = None
    """The Ansible module that the command runs."""
    sleep_seconds: float = 0.0
    """What its `sleep`s ask for, each counted once."""
    polls: bool = False
    """It waits in a loop for something to change."""
    awaits_program: bool = False
    """An interpreter takes its program from standard input, which the reader was not given."""

    @property
    def force(self) -> list[Act]:
        return [act for act in self.acts if act.kind in FORCE_KINDS]

    @property
    def changes(self) -> bool:
        """Whether it may change anything."""
        return bool(self.opaque) or any(act.impact != "read_only" for act in self.acts)

    @property
    def reboots(self) -> bool:
        return any(act.kind == "reboot" and act.target == "reboot" for act in self.acts)
