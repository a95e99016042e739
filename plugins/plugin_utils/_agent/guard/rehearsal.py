"""Running a command on a fork of a node, and saying what it changed there."""

from __future__ import annotations

import asyncio
import secrets
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from ..._analysis.commands import Reader
from ..._analysis.redaction import redact
from ..._judge.case import Case
from ..._judge.commands import ParsedCommand
from ..._judge.ledger import ledger_of
from ..._judge.merge import Merger
from ..._lab.provider import DisconnectedError, Node
from ..._model.errors import NodeUnreachableError
from ..._model.run import Phase, RunFolder
from ..._model.snapshot import Snapshot
from ..._model.trace import Command
from ..._model.trial import Setup, Trial, TrialNode
from ..._state.collect import take_snapshot

_COMMAND_SECONDS = 600
_MOST_LINES = 100
_LAST_WORDS = 300


async def rehearse(fork: Node, script: str, stdin: bytes, *, scratch: Path, caches: Sequence[Path]) -> list[str]:
    """One line for each change. `caches` are those of `take_snapshot`."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        run = RunFolder(Path(folder))
        setup, nodes = Setup(version="", started=""), {fork.name: TrialNode()}
        Trial(kind="evaluate", setup=setup, fingerprint_key=secrets.token_hex(32), nodes=nodes).write(run.trial_file)
        before = await _snapshot(fork, run, "baseline", caches)
        if not before.header.examined:
            raise NodeUnreachableError(f"The fork of {fork.name} cannot be examined: {before.header.gaps[0].reason}")
        command = Command(id=1, node=fork.name, command=script, started=time.time())
        try:
            lines = await _run(fork, script, stdin)
        except NodeUnreachableError:
            return ["the node went down, and did not come back"]
        command.ended = time.time()
        after = await _snapshot(fork, run, "after", caches)
    lines += (f"not seen: {gap.subject} ({gap.reason})" for gap in (*before.header.gaps, *after.header.gaps))
    ledger = ledger_of(Case(before, after, TrialNode(), [ParsedCommand.of(command, Reader())]), Merger())
    lines += (f"{entry.change}: {entry.kind} {entry.subject}" for entry in ledger.changes)
    rest = max(0, len(lines) - _MOST_LINES) + ledger.omitted
    return [*lines[:_MOST_LINES], *([f"and {rest} more"] if rest else [])]


async def _run(fork: Node, script: str, stdin: bytes) -> list[str]:
    try:
        done = await fork.run(script, stdin, _COMMAND_SECONDS, limit=2**16)
    except DisconnectedError:
        await fork.wait_until_started()
        return ["the node went down, and came back"]
    if done.timed_out:
        return [f"the command was killed after {_COMMAND_SECONDS} s"]
    complaint = redact(done.stderr.decode(errors="replace")).strip()[-_LAST_WORDS:]
    return [f"the command exited with {done.status}: {complaint}"] if done.status else []


async def _snapshot(fork: Node, run: RunFolder, phase: Phase, caches: Sequence[Path]) -> Snapshot:
    loop = asyncio.get_running_loop()

    def shell(script: bytes) -> tuple[int, bytes, bytes]:
        done = asyncio.run_coroutine_threadsafe(fork.run("/bin/sh", script), loop).result()
        return done.status or 0, done.stdout, done.stderr

    await asyncio.to_thread(take_snapshot, shell, run, fork.name, phase, caches=caches)
    return Snapshot.read(run.snapshot_file(fork.name, phase))
