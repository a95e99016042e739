"""The one way from an agent to the nodes. Every command through it is policed, and recorded in the trace."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any

from .._analysis.commands import Reader
from .._lab.provider import Node, Process
from .._lab.startup import with_power_commands
from .._model import trace
from .._model.errors import HarnessError, InputError, NodeUnreachableError
from .._model.watch import TRANSFERS
from . import execution, rights
from .assignment import Assignment
from .commentary import line_for
from .conditions.watcher import Watcher
from .entry import Entry
from .execution import HeldOutput, Sink
from .guard import Guard
from .meter import Meter
from .recorder import Recorder
from .terminal import Terminal

NO_ANSWER = "Nobody is there to answer. Decide for yourself, or finish and say what is missing."
_ANSWER_SECONDS = 300
_CUT_OFF = ("disconnected", "unreachable", "timeout", "stopped")


class RefusedError(InputError):
    """The gateway did not take the request."""


class Gateway:
    def __init__(
        self,
        nodes: Mapping[str, Node],
        assignment: Assignment,
        recorder: Recorder,
        meter: Meter,
        guard: Guard,
        terminal: Terminal,
        shell: rights.Shell,
        watchers: Sequence[Watcher] = (),
    ) -> None:
        """`nodes` are those that the agent may reach. It cannot tell any other from one that does not exist."""
        self.nodes = list(nodes)
        self.platforms = {name: node.platform for name, node in nodes.items()}
        self.login = assignment.settings.user
        self.meter, self.takes_usage = meter, not assignment.settings.counts_tokens
        self.used = False
        self.claim: trace.Claim | None = None
        self.outages = guard.outages
        """Failures of the surroundings that cost the agent a command."""
        self.finished = asyncio.Event()
        self.fault: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        """A failure of the harness under a command. The door that called cannot be relied on to pass it up."""
        self._nodes, self._answers, self._shell = nodes, assignment.answers, shell
        self._recorder, self._guard, self._terminal = recorder, guard, terminal
        self._reader = Reader(assignment.instruction)
        self._running: set[asyncio.Task[Entry]] = set()
        self._unsettled: set[str] = set()
        self._watchers = watchers
        self._closed = False

    def check_node(self, node: str) -> None:
        if node not in self._nodes:
            raise RefusedError(f"The agent has no node {node[:80]!r}. Its nodes are: {', '.join(self._nodes)}.")

    async def execute(
        self,
        node: str,
        command: str,
        timeout: float | None = None,
        *,
        door: trace.Door = "direct",
        stdin: AsyncIterator[bytes] | None = None,
        sink: Sink | None = None,
        screen: rights.Screen | None = None,
    ) -> Entry:
        """Run a shell command with the agent's rights. `sink` gets all of its output, as it comes."""
        self._enter(node)
        return await self._tracked(self._execute(node, command, timeout, door, stdin, sink, screen))

    def configuring(self, node: str, script: str) -> str:
        """The command that runs `script` in the node's configuration mode."""
        self.check_node(node)
        return self.platforms[node].configure(script)

    async def reboot(self, node: str, door: trace.Door) -> Entry:
        self._enter(node)
        command = self._shell.reboot_command(self.platforms[node])
        return await self._tracked(self._execute(node, command, None, door, None, None, None, reboots=True))

    async def start_transfers(self, node: str, server: str) -> Process:
        """Start a file server with the agent's rights. Its caller takes each request through `begin` and `end`."""
        self._check_open()
        return await self._nodes[node].start(self._shell.script(server), TRANSFERS)

    async def begin(self, node: str, command: str) -> Entry:
        """Police and record a file transfer. It may go ahead if its status is `running`."""
        self._enter(node)
        entry = Entry(self._recorder, self._reader, node, command, "sftp")
        try:
            await self._admit(entry, input_known=True)
        except BaseException:
            self.end(entry)
            raise
        return entry

    def end(self, entry: Entry) -> None:
        if entry.status == "running":
            entry.status = "stopped"
        if entry.status != "blocked" and (entry.stdin or entry.reading.awaits_program):
            self._guard.review(entry)
        entry.close()

    async def ask(self, question: str) -> str:
        self._check_open()
        self.used = True
        event = trace.Question(time=time.time(), question=self._recorder.clean(question), answer="", answered_by=None)
        if answer := next((answer.say for answer in self._answers if answer.fits(question)), None):
            event.answered_by = "task"
        elif answer := await self._terminal.ask(f"The agent asks: {event.question}\nYour answer", _ANSWER_SECONDS):
            event.answered_by = "person"
        event.answer = self._recorder.clean(answer or NO_ANSWER)
        self._recorder.write(event)
        return answer or NO_ANSWER

    def finish(self, success: bool, summary: str) -> None:
        self._check_open()
        self.used = True
        self.claim = trace.Claim(time=time.time(), success=success, summary=self._recorder.clean(summary))
        self._recorder.write(self.claim)
        self.finished.set()

    async def settle(self, node: str) -> None:
        """Wait for a node that is rebooting. One that never returns is for the judge to report."""
        with suppress(NodeUnreachableError):
            await self._nodes[node].wait_until_started()
        self._unsettled.discard(node)

    async def settle_all(self) -> None:
        await asyncio.gather(*(self.settle(node) for node in list(self._unsettled)))

    async def close(self) -> None:
        """Refuse further commands, and end those that are running."""
        self._closed = True
        for task in self._running:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _check_open(self) -> None:
        if self._closed or self.claim:
            raise RefusedError("The agent has finished." if self.claim else "The handover has ended.")
        if self.meter.stopped_by:
            raise RefusedError(f"The limit on {self.meter.stopped_by} is reached.")

    def _enter(self, node: str) -> None:
        self._check_open()
        self.used = True
        self.check_node(node)
        self.meter.count_command()
        self._check_open()
        self._unsettled.add(node)

    async def _tracked(self, work: Coroutine[Any, Any, Entry]) -> Entry:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        try:
            return await task
        except asyncio.CancelledError:
            caller = asyncio.current_task()
            if caller and caller.cancelling():
                raise
            raise RefusedError("The handover has ended.") from None
        except Exception as error:
            if not self.fault.done():
                self.fault.set_result(error)
            raise HarnessError(str(error)) from error

    async def _admit(self, entry: Entry, *, input_known: bool, interactive: bool = False) -> None:
        entry.read(input_known=input_known)
        if interactive and entry.reading.awaits_program:
            entry.mark_opaque("an interactive program")
        for watcher in self._watchers:
            watcher.admit(entry)
        if entry.status == "running":
            await self._guard.police(entry)
        if entry.status == "running":
            entry.store()
        self._terminal.show(line_for(entry.record.model_copy(update={"status": entry.status})))

    async def _execute(
        self,
        name: str,
        command: str,
        timeout: float | None,
        door: trace.Door,
        stdin: AsyncIterator[bytes] | None,
        sink: Sink | None,
        screen: rights.Screen | None,
        *,
        reboots: bool = False,
    ) -> Entry:
        node, entry = self._nodes[name], Entry(self._recorder, self._reader, name, command, door)
        held = HeldOutput(sink, lambda: any(watcher.holds_back(entry) for watcher in self._watchers))
        try:
            await self._admit(entry, input_known=stdin is None, interactive=screen is not None)
            if entry.status == "running":
                for watcher in self._watchers:
                    await watcher.before(entry)
                boot = await node.boot_id()
                script = self._shell.script(with_power_commands(command) if reboots else command, screen, node.platform)
                await execution.run(node, script, entry, stdin and self._guard.passing(entry, stdin), held.add, timeout)
                if reboots and entry.exit_code == 0:
                    await execution.await_reboot(node, boot, entry)
        except NodeUnreachableError as error:
            entry.status, entry.note = "unreachable", f"The command was not run. {error}"
        except InputError as error:
            entry.status, entry.note = "refused", f"The command was not run. {error}"
        finally:
            self.end(entry)
            if entry.status in _CUT_OFF and (outage := node.outage_since(entry.started)):
                self.outages.append(outage)
        if (
            entry.exit_code == 0
            and not reboots
            and any(it.kind == "reboot" and not it.node for it in entry.reading.acts)
        ):
            await execution.await_going_down(node, boot)
        for watcher in self._watchers:
            await watcher.after(entry)
        if not entry.reply_lost:
            await held.release()
        return entry
