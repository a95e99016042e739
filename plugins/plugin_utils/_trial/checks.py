"""The stage that evaluates the task's requirements."""

from __future__ import annotations

from .._agent.scrub import scrub_checks
from .._checks.runner import run_checks
from .._model.trace import Question, read_events
from .._model.trial import CheckPhase, CheckRun
from .._supervisor.client import LabClient
from .folder import timed
from .plan import Plan
from .play import TaskResult


def check(plan: Plan, lab: LabClient, phase: CheckPhase, disruptive: bool) -> TaskResult:
    if not any(task.checks_file for task in plan.tasks_in_force().values()):
        return {"skipped": True, "msg": "The task has no checks.py."}
    with timed(plan.run, "checks"), lab.watched_as("check"):
        runs = evaluate(plan, lab, phase, disruptive=disruptive)
    outages = lab.outages()
    scrub_checks(runs, plan.run, lab.secrets())
    with plan.run.editing_trial() as trial:
        trial.outages += outages
        trial.checks += runs
    return {"changed": False}


def evaluate(plan: Plan, lab: LabClient, phase: CheckPhase, *, disruptive: bool) -> list[CheckRun]:
    nodes = plan.run.read_trial().nodes
    questions = [event for event in read_events(plan.run.trace_file) if isinstance(event, Question)]
    # The second agent's go first, since the first one's may end with those that harm the lab.
    return [
        run.model_copy(update={"id": prefix + run.id})
        for prefix, task in reversed(plan.tasks_in_force().items())
        if task.checks_file
        for run in run_checks(
            task.checks_file,
            lab.id,
            phase,
            nodes=dict.fromkeys([*task.nodes, *nodes]),
            witnesses=[name for name, node in nodes.items() if node.witness or node.hidden],
            down=[name for name, node in nodes.items() if node.down],
            disruptive=disruptive,
            questions=[it.question for it in questions if (it.agent == "second") == bool(prefix)],
        )
    ]
