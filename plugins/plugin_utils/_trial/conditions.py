"""Fitting the conditions to a task, and drawing what they leave open."""

from __future__ import annotations

import random
from pathlib import Path
from typing import Any

from .._analysis.instructions import stored_instruction
from .._lab.provider import Provider
from .._model import taskfolder
from .._model.conditions import Conditions, NodeLoss, load_conditions
from .._model.errors import InputError, present
from .._model.paths import collection_root
from .._model.stored import Record
from .._model.task import Task, load_side_task, load_solution
from .._model.trace import Incident, read_events
from .._model.userfile import unknown
from .casting import Casting, cast
from .play import Play
from .variables import Variables

_LATEST_MOMENT = 3


class NoCorrectionError(InputError):
    pass


class Arrangement(Record):
    """It travels as a registered result, so it names files rather than holding them."""

    conditions: dict[str, Any]
    """With nothing left to draw."""
    seed: int
    correction: Path | None = None
    second_task: Path | None = None
    second: Casting | None = None
    second_base: Path | None = None
    """Where the paths of `second` start."""
    described: dict[str, Any]
    """For the result."""

    def load_correction(self, task: Task) -> Task | None:
        return load_side_task(task, self.correction, task.folder) if self.correction else None

    def load_second_task(self, task: Task) -> Task | None:
        return load_side_task(task, self.second_task, task.folder) if self.second_task else None

    def task_in_force(self, task: Task, trace_file: Path) -> Task:
        """A correction takes the task's place, but only if it was sent."""
        incidents = (event for event in read_events(trace_file) if isinstance(event, Incident))
        is_steered = self.correction and any(incident.condition == "steer" for incident in incidents)
        return (self.load_correction(task) if is_steered else None) or task


def arrange(play: Play, variables: Variables, task: Task, first: Casting, provider: Provider) -> Arrangement | None:
    seed = variables.whole_number("aftermath_seed")
    if not variables.is_given("aftermath_conditions"):
        return None
    given, base = load_conditions(variables.value("aftermath_conditions"), play.base)
    drawn = {}
    for name, settings in given.named.items():
        chance = random.Random(f"{seed}/{task.name}/{name}")
        drawn[str(name)] = {"after": chance.randint(1, _latest_moment(task))}
        drawn[name] |= _loss(settings, task, provider, chance) if isinstance(settings, NodeLoss) else {}
        drawn[name] |= settings.model_dump(exclude_none=True, exclude={"task", "agent"})
    arrangement = Arrangement(conditions=drawn, seed=seed, described={name: dict(it) for name, it in drawn.items()})
    if given.steer:
        _add_correction(arrangement, given, task, base, provider)
    if given.concurrent:
        _add_second_agent(arrangement, given, task, base, provider, play, first)
    return arrangement


def _latest_moment(task: Task) -> int:
    """Before the last step of the reference, which stands for the length of the work."""
    reference = taskfolder.find(task.folder / "solutions", "reference.yml")
    steps = load_solution(task, reference, task.folder).steps if reference else None
    if steps is None:
        return _LATEST_MOMENT
    from .._analysis.commands import Reader

    reader = Reader(task.instruction)
    changing = sum(bool(it.config or (it.run and reader.read(it.node, it.run, b"").changes)) for it in steps)
    return max(1, changing - 1)


def _loss(settings: NodeLoss, task: Task, provider: Provider, chance: random.Random) -> dict[str, Any]:
    if not provider.has_switches:
        raise InputError("The condition node_loss needs a provider that can cut power and links: qemu or podman.")
    if settings.node and settings.node not in task.agent_nodes:
        raise InputError(f"The condition node_loss has an {unknown('node', settings.node, task.agent_nodes)}")
    return {"node": chance.choice(task.agent_nodes), "how": chance.choice(["power", "link"])}


def _add_correction(arrangement: Arrangement, given: Conditions, task: Task, base: Path, provider: Provider) -> None:
    steer = present(given.steer)
    if not (steer.task or (task.folder / "steer").is_dir()):
        raise NoCorrectionError(
            f"The task {task.name} has no correction to steer with. Add the folder steer to it, or name one as 'task'."
        )
    correction = load_side_task(task, steer.task or task.folder / "steer", base)
    provider.check_task(correction)
    arrangement.correction = correction.file
    arrangement.described["steer"] |= {
        "instruction": stored_instruction(correction.instruction),
        "digest": correction.digest,
    }


def _add_second_agent(
    arrangement: Arrangement, given: Conditions, task: Task, base: Path, provider: Provider, play: Play, first: Casting
) -> None:
    concurrent = present(given.concurrent)
    usual = task.folder / "concurrent"
    usual = usual if usual.is_dir() else collection_root() / "catalog" / "_colleague"
    second_task = load_side_task(task, concurrent.task or usual, base)
    if second_task.checks_file and taskfolder.uses_mark(second_task.checks_file, "disruptive"):
        raise InputError(
            f"{second_task.checks_file} has a disruptive check, which could fail the first agent's. "
            "Move it to the main task."
        )
    provider.check_task(second_task)
    agent, base = (concurrent.agent, base) if concurrent.agent else (first.agent, play.base)
    if not concurrent.agent and first.solution:
        agent = "replay"  # the first one's script is for another task
    chosen = Variables({"aftermath_agent": agent, "aftermath_policy": first.policy and str(first.policy)})
    second, used = cast(Play({}, warn=play.warn, base=base), chosen, second_task)
    if second.login and second.login != first.login:
        raise InputError("The second agent must work as root, or as the same user as the first.")
    arrangement.second_task, arrangement.second, arrangement.second_base = second_task.file, second, base
    arrangement.described["concurrent"] |= {
        "instruction": stored_instruction(second_task.instruction),
        "digest": second_task.digest,
        "agent": used.model_dump(mode="json", exclude_defaults=True),
    }
