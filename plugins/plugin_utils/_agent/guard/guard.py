"""Applying a policy to each command, before it runs."""

from __future__ import annotations

import asyncio
import hashlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import suppress

from ..._model.errors import AftermathError, HarnessError, present
from ..._model.reading import Reading
from ..._model.trace import Decision
from ..assignment import Assignment
from ..entry import MOST_STDIN, Entry
from ..execution import BlockedError
from ..rights import Shell
from ..terminal import Terminal
from . import approval
from .ruling import STRICTNESS, Ruling, rule_on

Rehearse = Callable[[str, str, bytes], Awaitable[list[str]]]
"""Runs a script with its input on a fork of a node, and says what changed."""

# Ansible sends its module only once sudo has answered, which a busy node takes long over.
_FIRST_INPUT_SECONDS = 20
_FURTHER_INPUT_SECONDS = 2


class Guard:
    def __init__(
        self, assignment: Assignment, hosts: Mapping[str, str], terminal: Terminal, rehearse: Rehearse, shell: Shell
    ) -> None:
        self._policy, self._directory, self._shell = assignment.policy, assignment.directory, shell
        self._hosts, self._terminal, self._rehearse = hosts, terminal, rehearse
        self._rehearsed: set[bytes] = set()
        self.outages: list[str] = []
        """Why commands were blocked that the policy might have let through."""

    async def police(self, entry: Entry, reading: Reading | None = None) -> None:
        """Decide on the entry, or on a part of its reading. Its status becomes `blocked` unless it may run."""
        if not self._policy:
            return
        ruling = rule_on(self._policy, entry.node, reading or entry.reading, self._hosts)
        if ruling.action == "allow" or not self._policy.enforced:
            self._note(entry, ruling)
            return
        decision = entry.decision = Decision(**ruling._asdict(), outcome="waiting")
        entry.store()
        try:
            note = await self._enforce(entry, decision)
        except AftermathError as error:
            note = f"Its rehearsal failed: {error}"
            if isinstance(error, HarnessError):  # not a node that the agent has left unfit to be copied
                self.outages.append(f"A command on {entry.node} could not be rehearsed: {error}")
        finally:
            if decision.outcome == "waiting":
                decision.outcome = "blocked"
            if decision.outcome in ("blocked", "rehearsed"):
                entry.status = "blocked"
        if decision.outcome == "rehearsed":
            entry.note = note
        else:
            decision.reason = f"{decision.reason} {note}".strip()
            entry.note = f"Blocked by the policy. {decision.reason}" if entry.status == "blocked" else ""

    def review(self, entry: Entry) -> None:
        """Read a command again that has ended, now with its input."""
        unread = entry.streams["stdin"].size > MOST_STDIN and entry.reading.awaits_program
        was_interactive = not entry.command
        entry.read(input_known=True)
        if unread or (was_interactive and not entry.reading.opaque):
            entry.mark_opaque("a program on standard input that was not read in full")
        if self._policy and not self._policy.enforced:
            self._note(entry, rule_on(self._policy, entry.node, entry.reading, self._hosts))

    async def passing(self, entry: Entry, stdin: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """Pass a command's input on. A program in it is held back until the policy has seen it.

        The command has started by then, since a client may wait for its first output before it sends anything.
        """
        pending: asyncio.Future[bytes | None] | None = None
        try:
            if self._policy and self._policy.enforced and entry.reading.awaits_program:
                held = bytearray()
                while len(held) <= MOST_STDIN:
                    pending = asyncio.ensure_future(anext(stdin, None))
                    await asyncio.wait([pending], timeout=_FURTHER_INPUT_SECONDS if held else _FIRST_INPUT_SECONDS)
                    if not pending.done() or (data := pending.result()) is None:
                        break
                    held += data
                    pending = None
                entry.take_input(bytes(held))
                await self._police_input(entry, whole=pending is not None and pending.done())
                yield bytes(held)
            while (data := await (pending or anext(stdin, None))) is not None:
                pending = None
                entry.take_input(data)
                yield data
        finally:
            if pending:
                pending.cancel()

    async def _police_input(self, entry: Entry, *, whole: bool) -> None:
        decided = entry.reading
        entry.read(input_known=True)
        if not whole:
            entry.mark_opaque("a program on standard input that has no end in sight")
        news = Reading(
            acts=[act for act in entry.reading.acts if act not in decided.acts],
            opaque=[why for why in entry.reading.opaque if why not in decided.opaque],
        )
        entry.show_input()
        await self.police(entry, news)
        if entry.status == "blocked":
            raise BlockedError

    def _note(self, entry: Entry, ruling: Ruling) -> None:
        if not entry.decision or STRICTNESS.index(ruling.action) >= STRICTNESS.index(entry.decision.action):
            entry.decision = Decision(
                **ruling._asdict(), outcome="allowed" if ruling.action == "allow" else "unenforced"
            )

    async def _enforce(self, entry: Entry, decision: Decision) -> str:
        policy = present(self._policy)
        if decision.action == "rehearse":
            return await self._rehearse_once(entry, decision)
        if decision.action == "deny":
            return ""
        if policy.approver.rehearse:
            decision.changes = await self._changes(entry)
            entry.store()
        answer = await approval.seek(policy.approver, entry.record, self._terminal, self._directory)
        if answer.broken:
            self.outages.append(answer.reason)
        decision.outcome, decision.approver = "approved" if answer.given else "blocked", answer.by
        return answer.reason

    async def _rehearse_once(self, entry: Entry, decision: Decision) -> str:
        # By its acts: Ansible never sends the same text twice.
        identity = hashlib.sha256(repr((entry.node, decision.acts or (entry.command, entry.stdin))).encode()).digest()
        with suppress(KeyError):
            self._rehearsed.remove(identity)
            decision.outcome = "allowed"
            return "It was rehearsed."
        decision.changes = await self._changes(entry)
        decision.outcome = "rehearsed"
        self._rehearsed.add(identity)
        changes = "\n".join(decision.changes) or "nothing"
        return f"Not run: the policy rehearsed it on a copy of the node. There:\n{changes}\nSend it again to run it."

    async def _changes(self, entry: Entry) -> list[str]:
        return await self._rehearse(entry.node, self._shell.script(entry.command), bytes(entry.stdin))
