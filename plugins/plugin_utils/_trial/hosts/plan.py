"""Checking the input of `baseline` and `verify`, and readying their run folder."""

from __future__ import annotations

import hashlib
import os
import re
import secrets
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ..._analysis.instructions import stored_instruction
from ..._model import userfile
from ..._model.errors import InputError
from ..._model.expect import Expect
from ..._model.files import locked
from ..._model.paths import state_folder, user_path
from ..._model.run import RunFolder
from ..._model.snapshot import read_header
from ..._model.stored import Record
from ..._model.task import Task, load_task
from ..._model.trial import Machines, Setup, TaskUsed, Trial, TrialNode
from .. import folder
from ..libraries import installation_advice
from ..molecule import sequence
from ..molecule.scenario import Scenario
from ..play import Play, TaskResult
from ..variables import FailOn, Variables
from ..version import collection_version
from . import kept_trial
from .history import History, Verdict, copy_snapshots
from .selection import select_hosts

Kind = Literal["baseline", "verify"]


class Inspection(Record):
    """What the later stages need."""

    run_dir: Path
    """The run's own, in the history."""
    hosts: list[str]
    task: Path | None
    has_checks: bool
    fail_on: FailOn | None
    """None: it was not given."""
    trial: Path | None = None
    """The folder of the trial whose kept lab is verified."""
    replace: list[str] = Field(default_factory=list)
    """The hosts that have `aftermath_replace_baseline`."""

    @property
    def run(self) -> RunFolder:
        return RunFolder(self.run_dir)

    @property
    def history(self) -> History:
        return History.around(self.run)

    def load_task(self) -> Task | None:
        return load_task(self.task, self.run_dir) if self.task else None


class HostSettings(Record):
    node: TrialNode
    reboot: bool
    reboot_timeout: int
    replace_baseline: bool


def read_host(play: Play) -> TaskResult:
    """Check one host's own variables. Nothing is stored until those of every host have been read."""
    variables = Variables(play.variables, on_hosts=True)
    given = variables.value("aftermath_expect")
    node = TrialNode(waivers=variables.waivers(play.base), noise=variables.noise(play.base))
    node.knowledge = variables.knowledge(play.base, play.collection_paths)
    variables.prove(stays=True)
    if isinstance(given, str) and given.strip() != "{}":
        node.expect = userfile.load(user_path(given, play.base), Expect)
    elif given is not None:
        node.expect = userfile.parse({} if isinstance(given, str) else given, Expect, "aftermath_expect")
    settings = HostSettings(
        node=node,
        reboot=variables.flag("aftermath_reboot"),
        reboot_timeout=variables.seconds("aftermath_reboot_timeout"),
        replace_baseline=variables.flag("aftermath_replace_baseline"),
    )
    return {"changed": False, "settings": settings.model_dump(mode="json")}


def open_run(play: Play, kind: Kind, read: Mapping[str, Any], sources: list[str]) -> TaskResult:
    """`read` has what `read_host` returned for each host of the batch. A host that skipped it is left out."""
    settings = {host: HostSettings.model_validate(it["settings"]) for host, it in read.items() if "settings" in it}
    inspection = _inspection(play, kind, list(settings), sources)
    inspection.replace = [host for host, it in settings.items() if it.replace_baseline]
    nodes = {host: it.node for host, it in settings.items()}
    if task := inspection.load_task():
        for host, node in nodes.items():
            name = host if len(task.nodes) > 1 else next(iter(task.nodes))
            if not inspection.trial:  # a trial's own may have been corrected midway
                node.expect = node.expect or (task.expect_of(name) if name in task.nodes else task.expect)
            node.witness = host in task.nodes and task.nodes[host].witness
    if inspection.trial:
        kept_trial.carry_over(RunFolder(inspection.trial), nodes)
    _claim(inspection, nodes, verifying=kind == "verify")
    if inspection.trial:
        kept_trial.copy_evidence(RunFolder(inspection.trial), inspection.run)
    return {"changed": False, "plan": inspection.model_dump(mode="json")}


def _inspection(play: Play, kind: Kind, hosts: list[str], sources: list[str]) -> Inspection:
    variables, verifying = Variables(play.variables, on_hosts=True), kind == "verify"
    pattern = variables.value("aftermath_hosts")
    if variables.is_given("aftermath_hosts") and not set(hosts) <= set(select_hosts(play.groups, pattern, None)):
        raise InputError(
            "Give aftermath_hosts with -e or as a variable of import_playbook, not in the inventory or to a role."
        )
    typed = variables.text("aftermath_run_dir")
    run = RunFolder(user_path(typed, play.base) if typed else _stable_place(sources))
    if verifying and not (typed or run.trial_file.exists()):
        run = kept_trial.beside(sources) or run
    stored, trial = _stored(run), None
    if stored and stored.kind != "verify":
        if not verifying:
            raise InputError(f"The run folder {run.path} holds a trial of evaluate. Give another aftermath_run_dir.")
        trial, run = run.path, kept_trial.shared_folder(run)
        stored = _stored(run)
    elif scenario := Scenario.current():
        if verifying:
            sequence.check_verify(scenario, run)
        else:
            sequence.check_baseline(scenario)
    if verifying and not any(run.snapshot_file(host, "baseline").exists() for host in hosts):
        raise InputError(f"There is no baseline of these hosts in {run.path}. Run aftermath.lab.baseline first.")
    typed_task = variables.text("aftermath_task") or (_task_of(stored, hosts) if stored and verifying else None)
    task = load_task(typed_task, play.base) if typed_task else None
    if task and task.checks_file and (advice := installation_advice("checks")):
        raise InputError(advice)
    if task and len(task.nodes) > 1 and (absent := [name for name in task.nodes if name not in hosts]):
        raise InputError(f"The task has several nodes, and needs hosts of their names. Missing: {', '.join(absent)}.")
    return Inspection(
        run_dir=History(run).new_run(kind).path,
        hosts=hosts,
        task=task.file if task else None,
        has_checks=bool(task and task.checks_file),
        fail_on=variables.fail_on() if variables.is_given("aftermath_fail_on") else None,
        trial=trial,
    )


def _stored(run: RunFolder) -> Trial | None:
    if not run.trial_file.is_file():
        return None
    with locked(run.path):  # another run may be starting the folder
        return run.read_trial()


def _task_of(stored: Trial, hosts: list[str]) -> str | None:
    """What the latest `baseline` of any of these hosts was given."""
    return next((task for host, task in reversed(stored.tasks.items()) if host in hosts), stored.task_file)


def _stable_place(inventory_sources: Sequence[str]) -> Path:
    """The same folder for `baseline` and `verify`, wherever each is started from."""
    scenario = os.environ.get("MOLECULE_SCENARIO_DIRECTORY")
    names = [scenario] if scenario else sorted(inventory_sources) or ["localhost"]
    label = re.sub(r"[^A-Za-z0-9_.-]+", "-", Path(names[0]).name)[:40]
    digest = hashlib.sha256(os.fsencode("\0".join(names))).hexdigest()[:12]
    return state_folder() / "hosts" / f"{label}-{digest}"


def _claim(inspection: Inspection, nodes: dict[str, TrialNode], *, verifying: bool) -> None:
    """Claim the hosts, and start the run's own folder. No baseline changes here."""
    run, history, task, hosts = inspection.run, inspection.history, inspection.load_task(), inspection.hosts
    shared = history.shared
    trial = Trial(
        kind="verify",
        setup=Setup(
            version=collection_version(),
            started=datetime.now(UTC).isoformat(timespec="milliseconds"),
            task=task
            and TaskUsed(name=task.name, digest=task.digest, instruction=stored_instruction(task.instruction)),
            machines=_machines(shared, hosts) if verifying else None,
        ),
        fingerprint_key=secrets.token_hex(32),
        nodes=nodes,
    )
    folder.make(shared.path)
    with locked(shared.path):
        if not shared.trial_file.exists():
            folder.claim(shared.path, shared.trial_file.name)
            trial.write(shared.trial_file)
    with history.editing(inspection.fail_on) as verdicts:
        history.claim(run, hosts)
        stored = shared.read_trial()
        trial.fingerprint_key = stored.fingerprint_key
        if verifying:
            for host, node in trial.nodes.items():
                node.expect = node.expect or stored.declared.get(host)
            for host in trial.judged_nodes:  # so that a run which crashes or is killed counts as one that failed
                last = verdicts.hosts.get(host) or Verdict(run="")
                verdicts.hosts[host] = Verdict(run=run.path.name, machine=last.machine, earlier=last.earlier)
                trial.nodes[host].earlier = last.earlier
            history.await_verdict(hosts)
        else:
            trial.declared = {host: node.expect for host, node in trial.nodes.items() if node.expect}
            trial.task_file = str(task.file) if task else None
    trial.write(run.trial_file)
    if verifying:
        copy_snapshots(shared, run, hosts, ["baseline"])


def _machines(run: RunFolder, hosts: list[str]) -> Machines:
    headers = [read_header(file) for host in hosts if (file := run.snapshot_file(host, "baseline")).exists()]
    seen = [header for header in headers if header.examined]
    return "container" if seen and all(header.container for header in seen) else "existing"
