"""Takes one host's snapshot through any connection."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._model.errors import HarnessError, InputError, NodeUnreachableError
from .._model.finding import Gap
from .._model.run import Phase, RunFolder
from .._model.snapshot import Header, Snapshot
from .._state.collect import take_snapshot
from .._state.session import Shell
from .._supervisor.client import LabClient
from .folder import timed, timed_aside
from .play import TaskResult


def caches_of(lab: str, node: str) -> list[Path]:
    """The folders for what it has in common with all nodes of its image, and with all clones of its prepared lab."""
    info = LabClient(str(lab)).info()
    image = info.images.get(str(node))
    return [it for it in (image and image.folder, Path(info.prepared, node) if info.prepared else None) if it]


def handled_secrets(lab: str) -> list[str]:
    return LabClient(str(lab)).secrets()


def snapshot(
    shell: Shell, run: RunFolder, host: str, phase: Phase, caches: Sequence[Path], secrets: Sequence[str] = ()
) -> TaskResult:
    trial = run.read_trial()
    if host not in trial.nodes:
        raise InputError(f"{host} is not one of the hosts of the run in {run.path}.")
    if trial.nodes[host].witness:
        return {"skipped": True, "msg": "A witness is not examined."}
    silence = NodeUnreachableError(f"{host} is down.") if trial.nodes[host].down else None

    def ask(script: bytes) -> tuple[int, bytes, bytes]:
        nonlocal silence
        if silence:
            raise silence
        try:
            return shell(script)
        except NodeUnreachableError as error:
            silence = error
            raise

    with (timed_aside if trial.kind == "verify" else timed)(run, "snapshots"):
        try:
            gaps = take_snapshot(ask, run, host, phase, caches=caches, secrets=secrets)
        except InputError as error:
            if trial.kind != "verify" or phase == "baseline":
                raise
            gaps = _refuse_host(run, host, phase, str(error))
    if silence and trial.kind == "evaluate" and phase == "baseline":
        raise HarnessError(f"{host} stopped answering before the agent had it: {silence}")
    return {"changed": False, "path": str(run.snapshot_file(host, phase)), "gaps": len(gaps)}


def _refuse_host(run: RunFolder, host: str, phase: Phase, reason: str) -> list[Gap]:
    """One host that does not fit its baseline must not cost the others their verdicts."""
    gaps = [Gap(node=host, subject=f"snapshot {phase}", reason=reason)]
    Snapshot(Header(node=host, examined=False, gaps=gaps)).write(run.snapshot_file(host, phase))
    with run.editing_trial() as trial:
        trial.nodes[host].fault = reason
    return gaps
