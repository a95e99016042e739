"""Verifying a trial's kept lab again, against the trial's baseline. The verdict on the agent stays as it is."""

from __future__ import annotations

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..._analysis.since import remembered
from ..._model.errors import InputError
from ..._model.files import locked
from ..._model.result import Result
from ..._model.run import RunFolder
from ..._model.site import NoiseRule
from ..._model.snapshot import Snapshot
from ..._model.trial import Trial, TrialNode
from .. import inventory, kept
from .history import History, Verdict, copy_snapshots


def beside(inventory_sources: Sequence[str]) -> RunFolder | None:
    """The trial whose inventory is given."""
    runs = (RunFolder(path.parent) for path in map(Path, inventory_sources) if path.name == inventory.FILE_NAME)
    return next((run for run in runs if run.trial_file.is_file()), None)


def shared_folder(run: RunFolder) -> RunFolder:
    """It is inside the trial's folder, and starts as if `baseline` had been run there."""
    file, shared = run.path / inventory.FILE_NAME, RunFolder(run.path / "verify")
    lab = kept.find(min(inventory.labs_in(file))) if file.exists() else None
    if not (lab and run.result_file.exists()):
        raise InputError(
            f"The run folder {run.path} holds a trial of evaluate, which has not ended or whose lab is gone. "
            "Only a lab that aftermath_keep has kept can be verified again."
        )
    with locked(run.path):
        if not shared.trial_file.exists():
            _start(run, shared, lab.task)
    return shared


def _start(run: RunFolder, shared: RunFolder, task: Path | None) -> None:
    trial, result = run.read_trial(), Result.read(run.result_file)
    shared.path.mkdir(mode=0o700, exist_ok=True)
    copy_snapshots(run, shared, trial.nodes, ["baseline"])
    copy_evidence(run, shared)
    Trial(
        kind="verify",
        setup=trial.setup,
        fingerprint_key=trial.fingerprint_key,
        nodes={host: TrialNode(witness=node.witness) for host, node in trial.nodes.items()},
        declared={host: node.expect for host, node in trial.nodes.items() if node.expect},
        task_file=str(task) if task else None,
    ).write(shared.trial_file)
    with History(shared).editing("never") as verdicts:
        verdicts.hosts = {host: Verdict(run="", earlier=remembered(result, host)) for host in trial.judged_nodes}


def copy_evidence(run: RunFolder, target: RunFolder) -> None:
    """Without it a finding that rests on what was watched would pass for mended."""
    watched = (run.watch_file(host) for host in run.read_trial().nodes)
    for path in filter(Path.exists, [run.trace_file, *watched]):
        shutil.copy(path, target.path / path.relative_to(run.path))


def carry_over(run: RunFolder, nodes: Mapping[str, TrialNode]) -> None:
    for host, own in run.read_trial().nodes.items():
        if node := nodes.get(host):
            node.waivers[:0], node.knowledge[:0] = own.waivers, own.knowledge
            node.noise[:0] = [*own.noise, *_made_by_checks(run, host)]
            node.image_noise, node.removals, node.withdrawn = own.image_noise, own.removals, own.withdrawn


def _made_by_checks(run: RunFolder, host: str) -> list[NoiseRule]:
    files = [run.snapshot_file(host, phase) for phase in ("after", "checked")]
    if not all(map(Path.exists, files)):
        return []
    after, checked = map(Snapshot.read, files)
    new = tuple(path.replace("*", "?") for path in checked.files if path not in after.files)
    return [NoiseRule(subjects=new, changes=("added",), reason="The trial's checks made it.")] if new else []
