"""The end of `verify`: showing its verdict, and putting it into the shared folder."""

from __future__ import annotations

import multiprocessing
import shutil
import time
from datetime import datetime

import psutil

from ..._model.files import write_atomically
from ..._model.run import PHASES, RunFolder
from ..._model.trial import Trial
from ..play import Play, TaskResult
from ..verdict import failure, judge_and_report, show, write_result
from .history import History, Verdicts, copy_snapshots, copy_verdict, threshold, verdicts_of
from .plan import Inspection

_MOST_OUTDATED = 100


def judge_hosts(play: Play, inspection: Inspection, faults: list[str]) -> TaskResult:
    result = write_result(inspection.run, faults)
    show(play, inspection.run, result)
    _keep(inspection, datetime.fromisoformat(result.setup.started).timestamp())
    nodes = inspection.run.read_trial().nodes
    failures = {it: failure(result.of_host(it), threshold(inspection.fail_on, nodes[it])) for it in inspection.hosts}
    # Not a name that starts with aftermath_: AWX hands stats to a workflow's next job as variables.
    stats = {"aftermath": result.model_dump(mode="json", include={"hosts"})}
    return {
        "changed": False,
        "failures": {host: reason for host, reason in failures.items() if reason},
        "ansible_stats": {"data": stats, "per_host": False, "aggregate": True},
    }


def _keep(inspection: Inspection, started: float) -> None:
    run, history = inspection.run, inspection.history
    if playbook := multiprocessing.parent_process():  # its batches under `serial` belong together
        started = psutil.Process(playbook.pid).create_time()
    with history.editing(inspection.fail_on) as verdicts:
        beside: dict[RunFolder, list[str]] = {}
        for host, verdict in verdicts.hosts.items():
            if verdict.ended > started and history.run(verdict.run).trial_file.exists():
                beside.setdefault(history.run(verdict.run), []).append(host)
        _publish(history, {**beside, run: inspection.hosts}, run)
        own = verdicts_of(run, run.path.name, inspection.fail_on)
        for host, verdict in own.items():
            verdict.ended = time.time()
            verdict.machine = verdict.machine or verdicts.hosts.get(host, verdict).machine
        verdicts.hosts |= own
        _drop_outdated(history, verdicts, inspection.hosts)
        if all(verdict.passed for verdict in own.values()):
            verdicts.passed[run.path.name] = inspection.hosts
        history.release(run)


def _publish(history: History, runs: dict[RunFolder, list[str]], own: RunFolder) -> None:
    """Runs that overlapped are judged as one, so that the last to end does not cover up what another found."""
    from ..._judge.cleanup.playbook import restore_text  # the other playbooks need not load the rules

    shared, together = history.shared, len(runs) > 1
    history.await_verdict([host for hosts in runs.values() for host in hosts])
    with shared.editing_trial() as trial:
        latest = own.read_trial()
        trial.setup, trial.timings = latest.setup, latest.timings
        for run, hosts in runs.items():
            copy_snapshots(run, shared, hosts, PHASES[1:])
            part = _confined(run.read_trial(), hosts) if together else latest
            trial.nodes |= part.nodes
            trial.checks += part.checks
            trial.gaps += part.gaps
            trial.faults += part.faults
            if part.setup.machines != trial.setup.machines:
                trial.setup.machines = "existing"
    if together:
        judge_and_report(shared)
    else:
        copy_verdict(own, shared)
        write_atomically(shared.restore_file, restore_text(shared))  # for all hosts, not only this run's


def _confined(trial: Trial, hosts: list[str]) -> Trial:
    """What a run has on these hosts, in a form that touches no other."""
    trial.nodes = {host: trial.nodes[host] for host in hosts}
    for node in trial.nodes.values():
        node.fault = " ".join(trial.faults) or node.fault
    trial.faults = []
    trial.gaps = [gap for gap in trial.gaps if gap.node in (None, *hosts)]
    trial.checks = [check for check in trial.checks if not set(check.hosts).isdisjoint(hosts)]
    for check in trial.checks:
        if not check.text.endswith(suffix := f"[{','.join(check.hosts)}]"):
            check.id, check.text = check.id + suffix, f"{check.text} {suffix}"
    return trial


def _drop_outdated(history: History, verdicts: Verdicts, verified: list[str]) -> None:
    """Else a `verify` that passes every hour would fill the disk."""
    for name, hosts in list(verdicts.passed.items()):
        verdicts.passed[name] = [host for host in hosts if host not in verified]
        if not verdicts.passed[name]:
            del verdicts.passed[name]
            verdicts.outdated.append(name)
            _thin(history.run(name))
    for name in verdicts.outdated[:-_MOST_OUTDATED]:
        shutil.rmtree(history.run(name).path, ignore_errors=True)
    del verdicts.outdated[:-_MOST_OUTDATED]


def _thin(run: RunFolder) -> None:
    """What stays can be read and compared, but is no run that could be judged again."""
    for path in set(run.path.glob("*")) - {run.result_file, run.page_file}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
