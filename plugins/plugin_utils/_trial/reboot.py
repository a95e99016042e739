"""The harness's own reboot, after the agent has lost access."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial

from .._model.finding import Gap
from .._model.run import RunFolder
from .._model.snapshot import read_header
from .._model.task import Task
from .._model.trial import Reboot, Trial
from .._state import settling
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import TaskResult
from .transport import Transport

_PORTS_SECONDS = 120


def reboot(plan: Plan, lab: LabClient) -> TaskResult:
    """Witnesses stay up. A node that does not return is the agent's doing, and the others are still rebooted."""
    task = plan.load_task()
    known = plan.run.read_trial().nodes
    nodes = [name for name in task.agent_nodes if not known[name].down]
    for batch in batches_of(task, nodes):
        with timed(plan.run, "reboot"):
            outcomes = lab.reboot(batch)
            if batch[-1:] != nodes[-1:]:
                await_ports(lab, plan.run, [name for name, it in outcomes.items() if it.returned])
        with plan.run.editing_trial() as trial:
            for name, outcome in outcomes.items():
                note_reboot(trial, name, Reboot(**asdict(outcome)))
    return {"changed": bool(nodes)}


def batches_of(task: Task, nodes: list[str]) -> list[list[str]]:
    return [nodes] if task.reboot_together else [[node] for node in nodes]


def await_ports(lab: LabClient, run: RunFolder, nodes: list[str]) -> None:
    for node in nodes:
        shell = partial(Transport(lab, node, _PORTS_SECONDS).run, "sh -s")
        settling.await_ports(shell, read_header(run.snapshot_file(node, "after")))


def note_reboot(trial: Trial, node: str, done: Reboot | None) -> None:
    trial.nodes[node].reboot = done
    if done and done.doubt:
        trial.gaps.append(Gap(node=node, subject="reboot", reason=done.doubt))
