"""`trace.jsonl`: one event a line, appended as things happen."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from .errors import HarnessError
from .stored import Document

Status = Literal[
    "running",
    "exited",  # the only one with an exit code
    "timeout",  # killed at its own time limit
    "stopped",  # killed because the handover ended
    "rebooted",  # the node went down under it, and came back with a new boot id
    "disconnected",  # the node went down or dropped the connection, and no reboot followed
    "unreachable",  # never started: the node did not answer
    "refused",  # never started: it cannot be sent
]


class Command(Document):
    """A command of the agent. It is written when it starts, and again with its end filled in."""

    event: Literal["command"] = "command"
    id: int
    node: str
    command: str
    started: float
    """Seconds since the epoch, by the controller's clock."""
    ended: float | None = None
    status: Status = "running"
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""


def append(path: Path, *events: Document) -> None:
    """Add the events, creating the file if need be."""
    try:
        with open(path, "a", encoding="ascii", opener=partial(os.open, mode=0o600)) as stream:
            stream.writelines(json.dumps(event.model_dump(mode="json")) + "\n" for event in events)
    except OSError as error:
        raise HarnessError(f"Cannot write {path}: {error.strerror}.") from error


def read_commands(path: Path) -> Iterator[Command]:
    """Yield each command once, as it was last recorded."""
    if not path.exists():
        return
    running: dict[int, Command] = {}
    with open(path, "rb") as stream:
        for line in stream:
            if not line.endswith(b"\n"):  # cut off by a kill
                break
            command = Command.parse(line, path)
            if command.status == "running":
                running[command.id] = command
            else:
                running.pop(command.id, None)
                yield command
    yield from running.values()
