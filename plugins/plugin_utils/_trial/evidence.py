"""The stages that gather evidence beyond the snapshots: authors, use, and whether a suspect can go."""

from __future__ import annotations

from functools import partial

from .._model.errors import HarnessError
from .._prove.jobs import run_jobs
from .._prove.removals import Bench, try_removals
from .._supervisor.client import LabClient
from .checks import evaluate
from .folder import timed
from .plan import Plan
from .play import TaskResult
from .reboot import await_ports, batches_of


def watch_authors(plan: Plan, lab: LabClient) -> TaskResult:
    """A user's own machines are only looked at."""
    if plan.run.read_trial().setup.machines == "existing":
        return {"skipped": True, "msg": "Existing hosts are not watched."}
    with timed(plan.run, "watching"):
        lab.watch_authors(plan.load_task().agent_nodes, plan.run_dir)
    return {"changed": False}


def watch_use(plan: Plan, lab: LabClient) -> TaskResult:
    with timed(plan.run, "watching"):
        lab.watch_use()
    return {"changed": False}


def prove(plan: Plan, lab: LabClient) -> TaskResult:
    """The snapshots and checks are stored by now, so nothing that happens here can spoil them."""
    if not plan.prove:
        lab.end_watching(saw_jobs=False)
        return {"changed": False}
    task = plan.load_task()
    batches = batches_of(task, task.agent_nodes)
    check = partial(evaluate, plan, lab, "rebooted", disruptive=False)
    with timed(plan.run, "removals"):
        lab.end_watching(saw_jobs=run_jobs(lab, plan.run))
        try:
            try_removals(Bench(lab, batches, check, partial(await_ports, lab, plan.run)), plan.run)
        except HarnessError as error:
            with plan.run.editing_trial() as trial:
                trial.notes.append(f"Removals were not tried to the end: {error}")
    return {"changed": True}
