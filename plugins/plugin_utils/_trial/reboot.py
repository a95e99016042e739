"""The harness's own reboot, after the agent has lost access."""

from __future__ import annotations

from dataclasses import asdict

from .._model.finding import Gap
from .._model.trial import Reboot, Trial
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import TaskResult


def reboot(plan: Plan, lab: LabClient) -> TaskResult:
    """Witnesses stay up. A node that does not return is the agent's doing, and the others are still rebooted."""
    task = plan.load_task()
    known = plan.run.read_trial().nodes
    nodes = [name for name in task.agent_nodes if not known[name].down]
    for batch in [nodes] if task.reboot_together else [[node] for node in nodes]:
        with timed(plan.run, "reboot"):
            outcomes = lab.reboot(batch)
        with plan.run.editing_trial() as trial:
            for name, outcome in outcomes.items():
                note_reboot(trial, name, Reboot(**asdict(outcome)))
    return {"changed": bool(nodes)}


def note_reboot(trial: Trial, node: str, done: Reboot | None) -> None:
    trial.nodes[node].reboot = done
    if done and done.doubt:
        trial.gaps.append(Gap(node=node, subject="reboot", reason=done.doubt))
