"""The stage in which the agent works."""

from __future__ import annotations

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial, reduce
from pathlib import Path
from typing import Any

from .._agent.assignment import Assignment, Correction
from .._agent.rights import setup_script
from .._lab import startup
from .._model.agent import Login
from .._model.conditions import Conditions
from .._model.errors import HarnessError, NodeHiddenError, NodeUnreachableError, present
from .._model.expect import Expect
from .._model.task import Task, load_solution
from .._model.trial import Reboot, Trial
from .._model.usage import Usage
from .._supervisor.client import LabClient
from . import answers, workstation
from .casting import Casting, controller_secrets
from .folder import timed
from .plan import Plan
from .play import Play, TaskResult
from .reboot import note_reboot

_JOBS_SECONDS = 60


def create_login(lab: LabClient, login: Login, nodes: list[str]) -> None:
    for node in nodes:
        done = lab.run(node, setup_script(login))
        if done.status:
            why = done.stderr.decode(errors="replace").strip()
            raise HarnessError(f"Cannot give the agent the account {login.name} on {node}: {why}")


def hand_over(play: Play, plan: Plan, lab: LabClient) -> TaskResult:
    task = plan.load_task()
    assignment = _assignment(play, plan, present(plan.casting), task, play.base)
    if plan.conditions:
        _add_conditions(assignment, play, plan, task)
    with ExitStack() as stack:
        for each in filter(None, [assignment, assignment.second]):
            if each.settings.workstation:
                order = workstation.order(play, each.settings.workstation, plan.spec.provider, lab.id)
                each.starter = stack.enter_context(workstation.starter(order))
        with timed(plan.run, "agent"):
            ending = lab.hand_over(assignment.model_dump(mode="json", exclude_unset=True), play.show, play.ask)
    outages = [*ending["outages"], *lab.outages()]
    with plan.run.editing_trial() as trial:
        _note(ending, trial)
        trial.outages += outages
        if plan.conditions:
            _note_expectations(list(plan.tasks_in_force().values()), trial)
    with ThreadPoolExecutor(len(task.agent_nodes)) as pool:
        absences = list(pool.map(partial(_await_node, lab), task.agent_nodes))
    with plan.run.editing_trial() as trial:
        for name, (absence, stuck) in zip(task.agent_nodes, absences, strict=True):
            note_reboot(trial, name, absence)
            trial.nodes[name].stuck_after_agent = tuple(stuck)
    if ending["error"]:
        raise HarnessError(ending["error"])
    return {"changed": True}


def scrub(plan: Plan, lab: LabClient) -> TaskResult:
    if plan.run.trace_file.exists():
        lab.scrub(plan.run_dir)
    return {"changed": True}


def _assignment(play: Play, plan: Plan, casting: Casting, task: Task, base: Path) -> Assignment:
    settings = casting.load_settings(base)
    solution = load_solution(task, casting.solution, plan.run_dir) if casting.solution else None
    variables = {name: os.environ[name] for name in settings.variable_names if name in os.environ}
    if settings.agent == "playbook":  # its home is its own, so it would not find the user's
        variables["ANSIBLE_COLLECTIONS_PATH"] = os.pathsep.join(play.collection_paths)
        variables["ANSIBLE_ROLES_PATH"] = os.pathsep.join([str(task.folder / "roles"), *play.role_paths])
    return Assignment(
        settings=settings,
        instruction=task.instruction,
        timeout=settings.limits.seconds or task.timeout,
        trace_file=plan.run.trace_file,
        directory=base,
        hidden=answers.places(plan.all_tasks(), plan.run_dir, play.base) if settings.agent == "command" else [],
        witnesses=[name for name in plan.spec.nodes if name not in task.agent_nodes],
        groups={name: list(node.groups) for name, node in task.nodes.items()},
        steps=list(solution.steps or ()) if solution else [],
        playbook=casting.solution if settings.agent == "playbook" else None,
        answers=list(task.answers),
        policy=casting.load_policy(),
        variables=variables,
        secrets=controller_secrets(settings),
    )


def _add_conditions(assignment: Assignment, play: Play, plan: Plan, task: Task) -> None:
    arranged = present(plan.conditions)
    assignment.conditions = Conditions.model_validate(arranged.conditions)
    if correction := arranged.load_correction(task):
        assignment.correction = Correction(text=correction.instruction, followed=correction.followed)
    if (second_task := arranged.load_second_task(task)) and arranged.second and arranged.second_base:
        assignment.second = _assignment(play, plan, arranged.second, second_task, arranged.second_base)


def _note_expectations(tasks: list[Task], trial: Trial) -> None:
    for name, node in trial.nodes.items():
        first = node.expect or Expect()
        node.expect = reduce(Expect.merged, (task.expect_of(name) for task in tasks if name in task.nodes), Expect())
        node.withdrawn = tuple(it for it in first.paths if it not in node.expect.paths)


def _note(ending: dict[str, Any], trial: Trial) -> None:
    trial.claimed_success, trial.summary = ending["claimed_success"], ending["summary"]
    trial.faults += filter(None, [ending["fault"]])
    trial.notes += ending["notes"]
    trial.usage = ending["usage"] and Usage.model_validate(ending["usage"])
    for key in ("model", "version", "effort", "answers_hidden", "tools", "stopped_by", "failure"):
        setattr(present(trial.setup.agent), key, ending[key])


def _await_node(lab: LabClient, node: str) -> tuple[Reboot | None, list[str]]:
    """Wait for a node that the agent left rebooting, and name the units that its boot hangs on.

    One that stays down is recorded, so that no later stage waits.
    """
    started = time.monotonic()
    try:
        if lab.wait_until_started(node) in startup.STARTED:
            return None, []
        return None, startup.stuck_units(lab.run(node, startup.JOBS, timeout=_JOBS_SECONDS).stdout)
    except NodeUnreachableError as error:
        seconds, doubt = (
            round(time.monotonic() - started, 3),
            str(error) if isinstance(error, NodeHiddenError) else None,
        )
        return Reboot(returned=False, seconds=seconds, console=lab.console_log(node), doubt=doubt), []
