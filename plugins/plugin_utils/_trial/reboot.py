"""The harness's own reboot, after the agent has lost access."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict

from .._model.errors import NodeUnreachableError
from .._model.finding import Gap
from .._model.run import RunFolder
from .._model.snapshot import read_header
from .._model.trial import Reboot, Trial
from .._state.settling import script_to_await_ports
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import TaskResult

_PORTS_SECONDS = 120


def reboot(plan: Plan, lab: LabClient) -> TaskResult:
    """Witnesses stay up. A node that does not return is the agent's doing, and the others are still rebooted."""
    task = plan.load_task()
    known = plan.run.read_trial().nodes
    nodes = [name for name in task.agent_nodes if not known[name].down]
    for batch in [nodes] if task.reboot_together else [[node] for node in nodes]:
        with timed(plan.run, "reboot"):
            outcomes = lab.reboot(batch)
            if batch[-1:] != nodes[-1:]:
                await_ports(lab, plan.run, [name for name, it in outcomes.items() if it.returned])
        with plan.run.editing_trial() as trial:
            for name, outcome in outcomes.items():
                note_reboot(trial, name, Reboot(**asdict(outcome)))
    return {"changed": bool(nodes)}


def await_ports(lab: LabClient, run: RunFolder, nodes: list[str]) -> None:
    for node in nodes:
        if script := script_to_await_ports(read_header(run.snapshot_file(node, "after"))):
            with suppress(NodeUnreachableError):  # what comes next on it will say so
                lab.run(node, "sh -s", script, _PORTS_SECONDS)


def note_reboot(trial: Trial, node: str, done: Reboot | None) -> None:
    trial.nodes[node].reboot = done
    if done and done.doubt:
        trial.gaps.append(Gap(node=node, subject="reboot", reason=done.doubt))
