"""Running one command on a node, and finding out how it really ended."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from .._lab import startup
from .._lab.provider import Node, Process, Stream
from .._model.errors import NodeUnreachableError
from .entry import Entry

Sink = Callable[[Stream, bytes], Awaitable[None]]

_MOST_HELD = 16 * 2**20
_KILL_SECONDS = 10
# `reboot` can exit with 0 before the node goes down.
_GOING_DOWN_SECONDS = 60


class BlockedError(Exception):
    """Raised by a command's input when the policy refuses the program in it."""


class HeldOutput:
    """Passes output on to `sink`, except while `must_wait` says otherwise."""

    def __init__(self, sink: Sink | None, must_wait: Callable[[], bool]) -> None:
        self._sink, self._must_wait = sink, must_wait
        self._held: list[tuple[Stream, bytes]] = []
        self._size = 0

    async def add(self, stream: Stream, data: bytes) -> None:
        self._held.append((stream, data))
        self._size += len(data)
        if self._size > _MOST_HELD or not self._must_wait():
            await self.release()

    async def release(self) -> None:
        held, self._held, self._size = self._held, [], 0
        for stream, data in held:
            if self._sink:
                await self._sink(stream, data)


async def run(
    node: Node, script: str, entry: Entry, stdin: AsyncIterator[bytes] | None, sink: Sink, timeout: float | None
) -> None:
    """Fill in `entry` as things happen, so that it is true wherever this is cancelled."""
    boot = await node.boot_id()
    entry.started = time.time()  # the node may have kept us waiting
    process = await node.start(script, str(entry.record.id))
    feeder = asyncio.create_task(_feed(process, stdin)) if stdin else None
    try:
        async with asyncio.timeout(timeout):
            if not feeder:
                await process.close_stdin()
            async for stream, data in process.output():
                entry.streams[stream].add(data)
                await sink(stream, data)
            exit_code = await process.wait()
        if feeder and feeder.done():
            feeder.result()
        entry.status, entry.exit_code = "exited", exit_code
    except BlockedError:
        entry.status = "blocked"
    except TimeoutError:
        entry.status, entry.note = "timeout", f"The command was killed at its time limit of {timeout:g} s."
    except NodeUnreachableError:
        await _explain_loss(node, boot, entry)
    finally:
        if feeder:
            feeder.cancel()
        if entry.status in ("running", "timeout"):
            await _end(process)


async def await_reboot(node: Node, boot: str, entry: Entry) -> None:
    """After a command that asked for a reboot and exited."""
    deadline = time.monotonic() + _GOING_DOWN_SECONDS
    with suppress(NodeUnreachableError):
        while await node.boot_id() == boot:
            if time.monotonic() > deadline:
                entry.note = f"{node.name} accepted the request, but has not rebooted."
                return
            await asyncio.sleep(0.2)
    entry.exit_code = None
    await _explain_loss(node, boot, entry)


async def await_going_down(node: Node, boot: str) -> None:
    """After a command that may have asked for a reboot. Only systemd says that it is stopping."""
    deadline = time.monotonic() + _GOING_DOWN_SECONDS
    with suppress(NodeUnreachableError):
        if (await node.run(startup.HAS_SYSTEMD, timeout=_GOING_DOWN_SECONDS)).status == 0:
            return
    with suppress(NodeUnreachableError):
        while await node.boot_id() == boot and time.monotonic() < deadline:
            await asyncio.sleep(0.2)


async def _explain_loss(node: Node, boot: str, entry: Entry) -> None:
    entry.status, entry.ended = "disconnected", time.time()
    entry.note = f"{node.name} went down while the command ran, and has not come back."
    with suppress(NodeUnreachableError):
        await node.wait_until_started()
        if await node.boot_id() == boot:
            entry.note = f"The connection to {node.name} dropped while the command ran. The node did not reboot."
        else:
            entry.status, entry.note = "rebooted", f"{node.name} rebooted, and is up again."


async def _feed(process: Process, stdin: AsyncIterator[bytes]) -> None:
    try:
        async for data in stdin:
            await process.write(data)
    except Exception:
        process.kill()
        raise
    await process.close_stdin()


async def _end(process: Process) -> None:
    process.kill()
    with suppress(TimeoutError, NodeUnreachableError):
        await asyncio.wait_for(process.wait(), _KILL_SECONDS)
