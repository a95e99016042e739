"""The stage in which the agent works."""

from __future__ import annotations

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from .._model.errors import NodeUnreachableError
from .._model.task import load_solution
from .._model.trial import Reboot
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import Play, TaskResult


def hand_over(play: Play, plan: Plan, lab: LabClient) -> TaskResult:
    assert plan.agent
    task = plan.load_task()
    steps = load_solution(task, plan.solution, plan.run_dir).steps if plan.solution else None
    with timed(plan.run, "agent"):
        handover = lab.hand_over(
            plan.agent,
            {} if steps is None else {"steps": [step.model_dump() for step in steps]},
            instruction=task.instruction,
            timeout=task.timeout,
            trace_file=plan.run.trace_file,
            witnesses=[name for name, node in task.nodes.items() if node.witness],
        )
    with ThreadPoolExecutor(len(task.agent_nodes)) as pool:
        absences = list(pool.map(partial(_await_node, lab), task.agent_nodes))
    with plan.run.editing_trial() as trial:
        assert trial.setup.agent
        trial.claimed_success = handover.claimed_success
        trial.setup.agent.stopped_by = handover.stopped_by
        for name, absence in zip(task.agent_nodes, absences, strict=True):
            trial.nodes[name].reboot = absence
    return {"changed": True}


def _await_node(lab: LabClient, node: str) -> Reboot | None:
    """Wait for a node that the agent left rebooting. One that stays down is recorded, so that no later stage waits."""
    started = time.monotonic()
    try:
        lab.wait_until_started(node)
    except NodeUnreachableError:
        return Reboot(returned=False, seconds=round(time.monotonic() - started, 3), console=lab.console_log(node))
    return None
