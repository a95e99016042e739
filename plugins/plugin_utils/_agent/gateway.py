"""The one way from an agent to the nodes. Every command through it is recorded in the trace."""

from __future__ import annotations

import asyncio
import itertools
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .._analysis.redaction import redact
from .._lab.provider import Node, Process
from .._model import trace
from .._model.errors import InputError, NodeUnreachableError
from .._model.trace import Command
from .output import CappedOutput

_KILL_SECONDS = 10


class RefusedError(InputError):
    """The gateway did not run the command."""


class Gateway:
    def __init__(self, nodes: Mapping[str, Node], trace_file: Path) -> None:
        """`nodes` are those that the agent may reach. It cannot tell any other from one that does not exist."""
        self._nodes = nodes
        self._trace_file = trace_file
        last = max((command.id for command in trace.read_commands(trace_file)), default=0)
        self._ids = itertools.count(last + 1)
        self._running: set[asyncio.Task[Command]] = set()
        self._unsettled: set[str] = set()
        self._closed = False
        trace.append(trace_file)

    def check_node(self, node: str) -> None:
        if node not in self._nodes:
            raise RefusedError(f"The agent has no node {node!r}. Its nodes are: {', '.join(self._nodes)}.")

    async def execute(self, node: str, command: str, timeout: float | None = None) -> Command:
        """Run a shell command as root, and return it as the trace has it."""
        if self._closed:
            raise RefusedError("The handover has ended.")
        self.check_node(node)
        self._unsettled.add(node)
        task = asyncio.create_task(self._traced(self._nodes[node], command, timeout))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return await task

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
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _traced(self, node: Node, command: str, timeout: float | None) -> Command:
        entry = Command(id=next(self._ids), node=node.name, command=redact(command), started=time.time())
        trace.append(self._trace_file, entry)
        output = {"stdout": CappedOutput(), "stderr": CappedOutput()}
        try:
            await _run(node, command, timeout, entry, output)
        except NodeUnreachableError:
            entry.status = "unreachable"
        except InputError:
            entry.status = "refused"
            raise
        finally:
            if entry.status == "running":
                entry.status = "stopped"
            entry.ended = entry.ended or time.time()
            entry.stdout, entry.stderr = output["stdout"].text(), output["stderr"].text()
            trace.append(self._trace_file, entry)
        return entry


async def _run(
    node: Node, command: str, timeout: float | None, entry: Command, output: Mapping[str, CappedOutput]
) -> None:
    """Fill in `entry` as things happen, so that it is true wherever this is cancelled."""
    boot = await node.boot_id()
    entry.started = time.time()  # the node may have kept us waiting
    process = await node.start(command)
    try:
        async with asyncio.timeout(timeout):
            await process.close_stdin()
            async for stream, data in process.output():
                output[stream].add(data)
            entry.exit_code = await process.wait()
        entry.status = "exited"
    except TimeoutError:
        entry.status = "timeout"
    except NodeUnreachableError:
        entry.status, entry.ended = "disconnected", time.time()
        with suppress(NodeUnreachableError):
            await node.wait_until_started()
            if await node.boot_id() != boot:
                entry.status = "rebooted"
    finally:
        if entry.status in ("running", "timeout"):
            await _end(process)


async def _end(process: Process) -> None:
    process.kill()
    with suppress(TimeoutError, NodeUnreachableError):
        await asyncio.wait_for(process.wait(), _KILL_SECONDS)
