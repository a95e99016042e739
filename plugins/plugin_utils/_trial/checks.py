"""The stage that evaluates the task's requirements."""

from __future__ import annotations

from .._checks.runner import run_checks
from .._model.trace import Question, read_events
from .._model.trial import CheckPhase
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import Play, TaskResult


def check(play: Play, plan: Plan, lab: LabClient, phase: CheckPhase, disruptive: bool) -> TaskResult:
    file = plan.load_task().checks_file
    if not file:
        return {"skipped": True, "msg": "The task has no checks.py."}
    nodes = plan.run.read_trial().nodes
    with timed(plan.run, "checks"):
        runs = run_checks(
            file,
            lab.id,
            phase,
            nodes=nodes,
            witnesses=[name for name, node in nodes.items() if node.witness],
            down=[name for name, node in nodes.items() if node.down],
            disruptive=disruptive,
            questions=[event.question for event in read_events(plan.run.trace_file) if isinstance(event, Question)],
        )
    with plan.run.editing_trial() as trial:
        trial.checks += runs
    return {"changed": False}
