"""From a campaign's file to its trials. All that can be checked without a lab is checked here."""

from __future__ import annotations

import glob
import hashlib
import json
import os
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Any

from .._lab.provider import load_provider
from .._lab.spec import LabSpec
from .._model import taskfolder
from .._model.agent import AgentSettings, load_agent_settings
from .._model.campaign import Planned
from .._model.errors import InputError
from .._model.task import Task, catalogue, load_solution, load_task
from .._trial import images
from .._trial.casting import cast, check_policy
from .._trial.conditions import NoCorrectionError, arrange
from .._trial.play import PREFIX, Play
from .._trial.variables import Variables
from .file import CampaignFile

MOST_TRIALS = 100_000
_WITHOUT_MODEL = ("nop", "replay", "playbook")


@dataclass(frozen=True)
class Cell:
    """One combination of the axes."""

    planned: Planned
    """Its first repeat."""
    variables: dict[str, Any]
    spec: LabSpec
    spends_tokens: bool


@dataclass(frozen=True)
class Entry:
    planned: Planned
    cell: Cell


def expand(campaign: CampaignFile, base: Path, warn: Callable[[str], None]) -> list[Entry]:
    """Every repeat of every cell, in seeded random order. `base` is the folder of the campaign's file."""
    tasks = _tasks(campaign, base)
    cells: list[Cell] = []
    for typed, task in tasks.items():
        routers = campaign.routers if any(node.role == "router" for node in task.nodes.values()) else None
        axes = (campaign.images or [None], campaign.providers or [None], routers or [None])
        for agent, image, provider, router, policy, condition in product(
            campaign.agents, *axes, campaign.policies, campaign.conditions
        ):
            if (len(cells) + 1) * campaign.repeats > MOST_TRIALS:
                raise InputError(f"A campaign has at most {MOST_TRIALS} trials.")
            chosen = {"image": image, "provider": provider, "router": router, "policy": policy, "conditions": condition}
            try:
                given = {"task": typed, "agent": _agent(campaign, agent, base), **chosen}
                variables = {f"{PREFIX}{name}": value for name, value in given.items() if value is not None}
                cells.append(_cell(campaign, task, agent, variables, Play(variables, warn=warn, base=base)))
            except NoCorrectionError:
                warn(f"The task {task.name} has no correction, so it is left out under {_condition_label(condition)}.")
            except InputError as error:
                raise InputError(f"The agent {agent} on the task {task.name}: {error}") from error
    if not cells:
        raise InputError("No task of the campaign has a correction to steer with.")
    if len({cell.planned.id for cell in cells}) < len(cells):
        raise InputError("Two tasks, images, policies or conditions of the campaign have the same name. Rename one.")
    entries = []
    for repeat in range(1, campaign.repeats + 1):  # so that a campaign which is cut short has as many of each
        chance = random.Random(f"{campaign.seed}/{repeat}")
        for cell in chance.sample(cells, len(cells)):
            entries.append(
                Entry(cell.planned.model_copy(update={"id": f"{cell.planned.id}-{repeat}", "repeat": repeat}), cell)
            )
    return entries


def slug(*names: str | None) -> str:
    """A folder's name that is readable, and differs whenever the names do."""
    readable = re.sub(r"[^A-Za-z0-9_]+", "-", " ".join(filter(None, names[:2]))).strip("-")[:80]
    return f"{readable}-{_digest(names)[:8]}".lstrip("-")


def _tasks(campaign: CampaignFile, base: Path) -> dict[str, Task]:
    """By what a trial is given as its task."""
    found: dict[Path, tuple[str, Task]] = {}
    for pattern in campaign.tasks:
        names = (
            list(_matching(pattern, base))
            if re.search(r"[*?[]", pattern) and not (base / pattern).exists()
            else [pattern]
        )
        if not names:
            raise InputError(f"tasks: {pattern!r} matches no task of the catalogue and no task's folder.")
        for name in names:
            task = load_task(name, base)
            found.setdefault(task.file, (name, task))
    return dict(found.values())


def _matching(pattern: str, base: Path) -> Iterator[str]:
    yield from (name for name in catalogue() if fnmatchcase(name, pattern.lower()))
    for name in sorted(glob.glob(os.path.expanduser(pattern), root_dir=base)):
        if taskfolder.find(base / name, "task.yml"):
            yield name


def _agent(campaign: CampaignFile, name: str, base: Path) -> object:
    given = campaign.agents[name]
    settings, folder = load_agent_settings(given, base)
    if settings.agent in ("human", "caller"):
        raise InputError("a campaign runs unattended, so it cannot wait for a person or a caller.")
    if settings.prices or not campaign.prices.models or not settings.takes_prices:
        return given
    priced = settings.model_dump(mode="json", exclude_unset=True) | campaign.prices.model_dump(
        mode="json", include={"models"}, exclude_none=True
    )
    priced["prices"] = priced.pop("models")
    if settings.command and "/" in settings.command[0] and (folder / settings.command[0]).is_file():
        priced["command"][0] = os.path.join(".", os.path.relpath(folder / settings.command[0], base))
    return priced


def _cell(campaign: CampaignFile, task: Task, agent: str, chosen: dict[str, Any], play: Play) -> Cell:
    variables = Variables({name: value for name, value in (campaign.vars | chosen).items() if name.startswith(PREFIX)})
    casting, _ = cast(play, variables, task)
    settings, policy = load_agent_settings(casting.agent, play.base)[0], casting.load_policy()
    provider_name, image = (variables.required(f"{PREFIX}{name}", "") for name in ("provider", "image"))
    provider, routers = load_provider(provider_name.lower()), variables.names("aftermath_router")
    provider.check_task(task)
    spec = LabSpec.for_task(task, image=image, routers=routers, provider=provider_name.lower())
    if provider.builds_images:
        for name, node in spec.nodes.items():
            node.image = images.locate(node.image, task.folder if task.nodes[name].image else play.base)
    if policy and casting.policy:
        check_policy(policy, casting.policy, play, task, can_fork=provider.can_fork)
    _check_budget(campaign, settings)
    # Lookups wait for Ansible.
    if "{{" not in str([variables.value(f"{PREFIX}{name}") for name in ("waivers", "noise", "knowledge", "prove")]):
        variables.waivers(play.base)
        variables.noise(play.base)
        variables.knowledge(play.base, play.collection_paths)
        variables.prove(stays=False, reboot=True)
    conditions = arrange(play, variables, task, casting, provider)
    steps = (load_solution(task, casting.solution, play.base).steps if casting.solution else None) or ()
    meaning = settings.model_dump(mode="json", exclude_unset=True, exclude={"prices", "solution"})
    if casting.solution and settings.agent == "playbook":
        meaning["playbook"] = hashlib.sha256(casting.solution.read_bytes()).hexdigest()
    names = {
        "task": task.name,
        "agent": agent,
        "image": _label(image),
        "provider": spec.provider,
        "policy": casting.policy.stem if casting.policy else None,
        "router": ",".join(map(_label, routers)) if any(it.role == "router" for it in task.nodes.values()) else None,
    }
    if conditions:
        names["condition"] = _condition_label(chosen[f"{PREFIX}conditions"])
        meaning["conditions"] = [conditions.described, campaign.seed]
    planned = Planned.model_validate(
        {
            **names,
            "id": slug(*names.values()),
            "repeat": 1,
            "category": task.category,
            "components": task.components,
            "nodes": len(task.agent_nodes),
            "digest": _digest(
                [
                    task.digest,
                    meaning,
                    [step.model_dump(exclude_none=True) for step in steps],
                    policy and policy.model_dump(mode="json"),
                    campaign.vars,
                ]
            ),
        }
    )
    return Cell(planned, chosen, spec, settings.agent not in _WITHOUT_MODEL)


def _check_budget(campaign: CampaignFile, settings: AgentSettings) -> None:
    if (
        campaign.budget is not None
        and settings.counts_tokens
        and not settings.prices
        and settings.agent != "claude_code"
    ):
        raise InputError("it reports no cost, so the budget needs its 'prices'.")


def _condition_label(typed: str | None) -> str:
    return _label(typed or "").replace(" ", "")


def _label(image: str) -> str:
    return Path(image).stem if image.lower().endswith((".yml", ".yaml")) else image


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
