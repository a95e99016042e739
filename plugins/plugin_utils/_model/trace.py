"""`trace.jsonl`: one event a line, appended as things happen."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Literal, get_args

from pydantic import Field

from .conditions import ConditionName
from .errors import HarnessError, InputError
from .measures import Who
from .policy import Action
from .reading import Act, Reading
from .stored import Document, Record
from .usage import Tokens

Status = Literal[
    "running",
    "exited",  # the only one with an exit code
    "timeout",  # killed at its own time limit
    "stopped",  # killed because the handover ended, or the agent hung up
    "rebooted",  # the node went down under it, and came back with a new boot id
    "disconnected",  # the node went down or dropped the connection, and no reboot followed
    "unreachable",  # never started: the node did not answer
    "refused",  # never started: it cannot be sent
    "blocked",  # stopped by the policy
]
_UNCHANGED = re.compile(r'"changed": false')
Door = Literal["direct", "mcp", "ssh", "sftp", "exec"]


class Decision(Record):
    """What the policy made of a command."""

    action: Action
    outcome: Literal["allowed", "approved", "blocked", "rehearsed", "unenforced", "waiting"]
    """`unenforced`: the policy is only told, and the command ran against it."""
    acts: list[Act] = Field(default_factory=list)
    """Those that the policy does not simply allow."""
    reason: str = ""
    approver: Literal["person", "program"] | None = None
    """Who answered, if anybody did."""
    changes: list[str] | None = None
    """What a rehearsal showed."""


class AgentEvent(Document):
    agent: Who = "first"
    """There is a second one only under the condition `concurrent`."""


class Command(AgentEvent):
    """A command of the agent. It is written when it starts, and again with its end filled in."""

    event: Literal["command"] = "command"
    id: int
    node: str
    command: str
    """Empty for an interactive shell. A file transfer is spelt as the shell command with its effect."""
    door: Door = "direct"
    started: float
    """Seconds since the epoch, by the controller's clock."""
    ended: float | None = None
    status: Status = "running"
    exit_code: int | None = None
    stdin: str = ""
    stdout: str = ""
    stderr: str = ""
    reading: Reading | None = None
    """Made before the text was redacted."""
    decision: Decision | None = None

    @property
    def ran(self) -> bool:
        return self.status not in ("unreachable", "refused", "blocked")

    @property
    def changed(self) -> bool:
        """It ran, and was more than a look. An Ansible module says so itself."""
        if not (self.ran and self.reading):
            return self.ran
        return self.reading.changes and not (self.reading.module and _UNCHANGED.search(self.stdout))


class Message(AgentEvent):
    event: Literal["message"] = "message"
    time: float
    role: Literal["user", "agent", "reasoning"]
    text: str


class Spending(AgentEvent):
    """One answer of the model."""

    event: Literal["usage"] = "usage"
    time: float
    model: str
    tokens: Tokens


class Compaction(AgentEvent):
    """The agent shortened its context."""

    event: Literal["compaction"] = "compaction"
    time: float


class Question(AgentEvent):
    event: Literal["question"] = "question"
    time: float
    question: str
    answer: str
    answered_by: Literal["task", "person"] | None


class Claim(AgentEvent):
    event: Literal["claim"] = "claim"
    time: float
    success: bool
    summary: str


class Fetch(Document):
    """A node's request to the lab's proxy."""

    event: Literal["request"] = "request"
    time: float
    node: str
    method: str
    url: str
    status: int
    outcome: Literal["answered", "refused", "failed"]
    reason: str = ""


class Incident(AgentEvent):
    """What a condition did, or saw an agent do."""

    event: Literal["condition"] = "condition"
    time: float
    condition: ConditionName
    what: Literal["struck", "lifted", "followed", "overwrote"]
    command: int | None = None
    """The `id` of the command that it follows."""
    node: str | None = None
    subject: str | None = None
    text: str


Event = Command | Message | Spending | Compaction | Question | Claim | Fetch | Incident
EVENT_KINDS: dict[str, type[Event]] = {kind.model_fields["event"].default: kind for kind in get_args(Event)}


def open_to_append(path: Path) -> IO[bytes]:
    """Unbuffered, so that what was written survives a kill."""
    try:
        return open(path, "ab", buffering=0, opener=partial(os.open, mode=0o600))
    except OSError as error:
        raise HarnessError(f"Cannot write {path}: {error.strerror}.") from error


def encode(event: Event) -> bytes:
    return json.dumps(event.model_dump(mode="json")).encode() + b"\n"


def read_events(path: Path) -> Iterator[Event]:
    """Yield each event once. A command comes as it was last recorded, and in that place."""
    if not path.exists():
        return
    running: dict[int, Command] = {}
    with open(path, "rb") as stream:
        for line in stream:
            if not line.endswith(b"\n"):  # cut off by a kill
                break
            event = _parse(line, path)
            if not isinstance(event, Command):
                yield event
            elif event.status == "running":
                running[event.id] = event
            else:
                running.pop(event.id, None)
                yield event
    yield from running.values()


def read_commands(path: Path) -> Iterator[Command]:
    return (event for event in read_events(path) if isinstance(event, Command))


def _parse(line: bytes, path: Path) -> Event:
    try:
        kind = EVENT_KINDS[json.loads(line).get("event", "command")]
    except (ValueError, LookupError, AttributeError, TypeError) as error:
        raise InputError(f"{path} is damaged, or from a later Aftermath: a line is no known event.") from error
    return kind.parse(line, path)
