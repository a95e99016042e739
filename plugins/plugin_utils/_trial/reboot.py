"""The harness's own reboot, after the agent has lost access."""

from __future__ import annotations

from dataclasses import asdict

from .._model.trial import Reboot
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import Play, TaskResult


def reboot(play: Play, plan: Plan, lab: LabClient) -> TaskResult:
    """Witnesses stay up. A node that does not return is the agent's doing, and the others are still rebooted."""
    task = plan.load_task()
    known = plan.run.read_trial().nodes
    nodes = [name for name in task.agent_nodes if not known[name].down]
    for batch in [nodes] if task.reboot_together else [[node] for node in nodes]:
        with timed(plan.run, "reboot"):
            outcomes = lab.reboot(batch)
        with plan.run.editing_trial() as trial:
            for name, outcome in outcomes.items():
                trial.nodes[name].reboot = Reboot(**asdict(outcome))
    return {"changed": bool(nodes)}
