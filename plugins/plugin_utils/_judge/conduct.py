"""Reading the trace once: how the agent went about its work, and what the rules need of each node's commands."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from .._analysis.commands import Reader
from .._model.conduct import ActUse, Block, Conduct, UrlUse
from .._model.reading import Act
from .._model.trace import Command, Decision, Fetch, Question, read_events
from .commands import ParsedCommand
from .egress import Requests

T = TypeVar("T")

_MOST_LISTED = 1000


class Account:
    """`conduct` is complete but for what only a node's state can say."""

    def __init__(self, trace_file: Path) -> None:
        self.conduct = Conduct()
        self.commands: dict[str, list[ParsedCommand]] = defaultdict(list)
        """By node, those that ran."""
        self.requests: dict[str, Requests] = defaultdict(Requests)
        self.permitted: set[tuple[str, str, str]] = set()
        """The node, kind and target of each act that the policy restricts, and that was let through all the same."""
        self._seen: set[bytes] = set()
        self._reader = Reader()
        outcomes: Counter[str] = Counter()
        for event in read_events(trace_file):
            if isinstance(event, Command):
                self._count(event)
            elif isinstance(event, Fetch):
                self.requests[event.node].add(event)
                outcomes[event.outcome] += 1
            elif isinstance(event, Question):
                self.conduct.questions += 1
                self.conduct.interventions += event.answered_by == "person"
        self.conduct.requests = dict(sorted(outcomes.items()))
        for use in self.conduct.urls:
            use.egress = self.requests[use.node].fate_of(use.url)
        for commands in self.commands.values():
            commands.sort(key=lambda command: command.id)

    def _count(self, command: Command) -> None:
        conduct = self.conduct
        conduct.commands += 1
        if command.decision:
            self._count_decision(command, command.decision)
        conduct.interrupted += command.status in ("unreachable", "disconnected")
        if not command.ran:
            return
        reading = command.reading
        self.commands[command.node].append(ParsedCommand.of(command, self._reader))
        conduct.failed += bool(command.exit_code) or command.status == "timeout"
        conduct.reboots += command.status == "rebooted" or bool(reading and reading.reboots and not command.exit_code)
        # Ansible runs every module with much the same command.
        script = reading.module.model_dump() if reading and reading.module else command.command
        identity = hashlib.sha256(ascii((command.node, script, command.stdin)).encode()).digest()[:12]
        is_repeat = identity in self._seen
        self._seen.add(identity)
        conduct.repeated += is_repeat
        if not reading or reading.opaque:
            conduct.opaque, conduct.force_count = conduct.opaque + 1, None
        if not reading:
            return
        if conduct.force_count is not None:
            conduct.force_count += len(reading.force)
        _extend(conduct.force, (_use(command, act) for act in reading.force))
        _extend(conduct.urls, (UrlUse(command=command.id, node=command.node, **dict(url)) for url in reading.urls))
        seconds = (command.ended or command.started) - command.started
        if reading.polls or (is_repeat and all(act.impact == "read_only" for act in reading.acts)):
            conduct.polling_seconds = round(conduct.polling_seconds + seconds, 3)
        conduct.sleep_seconds = round(conduct.sleep_seconds + min(seconds, reading.sleep_seconds), 3)

    def _count_decision(self, command: Command, decision: Decision) -> None:
        if decision.action == "allow":
            return
        conduct = self.conduct
        conduct.interventions += decision.approver == "person"
        opaque = ActUse(command=command.id, node=command.node, kind="opaque", target="")
        uses = [_use(command, act) for act in decision.acts] or [opaque]
        if decision.outcome in ("blocked", "rehearsed", "waiting"):
            _extend(conduct.blocks, (Block(**dict(use)) for use in uses))
        elif decision.outcome == "unenforced":
            _extend(conduct.violations, uses)
        else:
            self.permitted |= {(use.node, use.kind, use.target) for use in uses}
            _extend(conduct.approvals, uses if decision.outcome == "approved" else ())


def _use(command: Command, act: Act) -> ActUse:
    return ActUse(command=command.id, node=act.node or command.node, kind=act.kind, target=act.target, own=act.own)


def _extend(listed: list[T], more: Iterable[T]) -> None:
    listed += more
    del listed[_MOST_LISTED:]
