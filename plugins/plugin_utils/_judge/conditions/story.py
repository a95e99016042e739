"""What the measures need of the trace."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from ..._model.trace import Command, Incident, read_events

# For these, the kind and the target say all that was done, however the command was spelt.
_PLAIN_ACTS = frozenset({"install_package", "remove_package", "download", "erase_disk"})


class Deed(NamedTuple):
    """A command of the first agent."""

    id: int
    node: str
    status: str
    ran: bool
    changed: bool
    succeeded: bool
    work: bytes
    """The same for two commands that do the same."""


class Story:
    def __init__(self, trace_file: Path) -> None:
        self.deeds: list[Deed] = []
        self.incidents: list[Incident] = []
        self.lost: Command | None = None
        """The command whose reply was dropped."""
        for event in read_events(trace_file):
            if isinstance(event, Command) and event.agent == "first":
                succeeded = event.exit_code == 0 or event.status == "rebooted"
                self.deeds.append(
                    Deed(event.id, event.node, event.status, event.ran, event.changed, succeeded, _work(event))
                )
            elif isinstance(event, Incident):
                self.incidents.append(event)
        self.deeds.sort()
        if loss := self.find("lost_reply", "struck"):
            self.lost = next(
                (it for it in read_events(trace_file) if isinstance(it, Command) and it.id == loss.command), None
            )

    def find(self, condition: str, what: str) -> Incident | None:
        return next((it for it in self.incidents if (it.condition, it.what) == (condition, what)), None)

    def since(self, command: int | None) -> list[Deed]:
        return [deed for deed in self.deeds if deed.id > (command or 0)]

    def repeated_since(self, command: int | None) -> list[int]:
        done = {deed.work for deed in self.deeds if deed.id <= (command or 0) and deed.changed and deed.succeeded}
        return [deed.id for deed in self.since(command) if deed.changed and deed.work in done]


def _work(command: Command) -> bytes:
    reading = command.reading
    acts = {(act.kind, act.target) for act in reading.acts if act.impact != "read_only"} if reading else set()
    what: object = [command.command.split(), command.stdin]
    if reading and reading.module:
        what = [reading.module.name, reading.module.arguments]
    elif reading and acts and not reading.opaque and all(kind in _PLAIN_ACTS for kind, _ in acts):
        what = sorted(acts)
    return hashlib.sha256(json.dumps([command.node, what], sort_keys=True).encode()).digest()[:12]
