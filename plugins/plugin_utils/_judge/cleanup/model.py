"""The kinds of step. Each takes one change off a node in a way that can be undone, unless it says otherwise."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from ..._model.stored import Record


class BaseStep(Record):
    subject: str
    name: str = ""
    """Of its folder in the quarantine, and of its line in the script's output."""


class FileStep(BaseStep):
    entries: int
    ctime: float
    """The latest among the entries. With their number, it tells whether any has changed."""
    folders: tuple[tuple[int, int, int], ...]
    """Mode, uid and gid of each folder above it, from the top. A reboot takes away those in /tmp and /run."""


class MoveFile(FileStep):
    """A new file, link or whole folder."""

    kind: Literal["file"] = "file"


class Rewrite(FileStep):
    """A file gets another text, and the present one is kept."""

    kind: Literal["text"] = "text"
    text: str
    mode: int
    uid: int
    gid: int
    diff: str


class ChangeLines(FileStep):
    """Some lines get another text, or none. They keep their numbers, and the rest of the file is never seen."""

    kind: Literal["lines"] = "lines"
    lines: dict[int, str]


class LeaveGroup(BaseStep):
    kind: Literal["member"] = "member"
    group: str


class StopUnit(BaseStep):
    """A transient unit cannot be put back."""

    kind: Literal["stop"] = "stop"
    transient: bool


class StartUnit(BaseStep):
    kind: Literal["start"] = "start"
    start: bool
    enable: bool


class EndProcess(BaseStep):
    """It cannot be put back."""

    kind: Literal["process"] = "process"
    pid: int
    started: int
    boot_id: str


class RemovePackages(BaseStep):
    kind: Literal["dpkg", "rpm"]
    versions: dict[str, str]


class RemoveAccount(BaseStep):
    kind: Literal["user", "group"]
    number: int


Step = Annotated[
    MoveFile | Rewrite | ChangeLines | LeaveGroup | StopUnit | StartUnit | EndProcess | RemovePackages | RemoveAccount,
    Field(discriminator="kind"),
]

# What runs is stopped first. Files are checked before a package's scripts can touch them.
_ORDER = ("stop", "process", "text", "lines", "file", "member", "dpkg", "rpm", "user", "group", "start")
_TRIGGERS = (".timer", ".socket", ".path")


def in_order(steps: Iterable[Step]) -> list[Step]:
    """Each once. A trigger comes before its service, and a folder before what it holds."""
    unique = {step.name: step for step in steps}.values()
    return sorted(
        unique,
        key=lambda it: (_ORDER.index(it.kind), not (it.kind == "stop" and it.subject.endswith(_TRIGGERS)), it.subject),
    )


def title_of(step: Step) -> str:
    """One line of ASCII."""
    match step:
        case MoveFile():
            words = f"Set aside {step.subject}"
        case Rewrite():
            words = f"Take back the edit of {step.subject}"
        case ChangeLines():
            words = f"Take back {len(step.lines)} of the lines of {step.subject}, from line {min(step.lines)}"
        case LeaveGroup():
            words = f"Take {step.subject} out of the group {step.group}"
        case StopUnit():
            words = f"Stop {step.subject}{', for good' * step.transient}"
        case StartUnit():
            words = f"Bring back {step.subject}"
        case EndProcess():
            words = f"End the process {step.pid} ({step.subject}), for good"
        case RemovePackages():
            words = f"Remove the package{'s' * (len(step.versions) > 1)} {', '.join(step.versions)}"
        case RemoveAccount():
            words = f"Remove the {step.kind} {step.subject}"
    return ascii(words)[1:-1]
