"""Who works on the task, and under which policy: read and checked before the lab is made, and again at the handover."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from .._analysis.redaction import Redactor, redact
from .._analysis.secrets.values import is_harmless, is_random
from .._lab.spec import LabSpec
from .._model import userfile, vault
from .._model.agent import AgentSettings, Login, load_agent_settings
from .._model.errors import InputError
from .._model.expect import matches
from .._model.paths import user_path
from .._model.policy import Policy
from .._model.stored import Record
from .._model.task import Task, load_solution
from .._model.trial import AgentUsed, Rights
from . import workstation
from .images import router_platform
from .play import Play
from .variables import Variables

_SECRET_NAME = re.compile(r"(?i)key|token|secret|passw|credential")
_SHORTEST_SECRET = 8


class Casting(Record):
    """It travels as a registered result, so it names files rather than holding them."""

    agent: str | dict[str, Any]
    """As the user gave it."""
    solution: Path | None = None
    policy: Path | None = None
    login: Login | None = None
    socket: str | None = None
    """The caller's."""

    def load_settings(self, base: Path) -> AgentSettings:
        settings, folder = load_agent_settings(self.agent, base)
        if settings.workstation:
            return settings.model_copy(update={"workstation": workstation.located(settings.workstation, folder)})
        return (
            settings.model_copy(update={"command": _located(settings.command, folder)})
            if settings.command
            else settings
        )

    def load_policy(self) -> Policy | None:
        if not self.policy:
            return None
        policy = userfile.load(self.policy, Policy)
        if not policy.approver.command:
            return policy
        approver = policy.approver.model_copy(update={"command": _located(policy.approver.command, self.policy.parent)})
        return policy.model_copy(update={"approver": approver})


def cast(play: Play, variables: Variables, task: Task, lab: LabSpec | None = None) -> tuple[Casting, AgentUsed]:
    """`lab` is one that exists already."""
    given = variables.value("aftermath_agent")
    given = given if isinstance(given, dict) else variables.required("aftermath_agent", "replay")
    settings, folder = load_agent_settings(given, play.base)
    if settings.agent not in ("nop", "replay"):
        from .._agent.agents import agent_class  # a trial of those two need not load the gateway here

        agent_class(settings.agent).check(settings)
    if settings.workstation:
        workstation.located(settings.workstation, folder)
    for name in settings.variable_names:
        if name not in os.environ:
            play.warn(f"The agent's settings name the environment variable {name}, which is not set.")
    policy = variables.text("aftermath_policy")
    casting = Casting(
        agent=given,
        solution=_solution(task, settings, folder, variables, play.base, lab),
        policy=user_path(policy, play.base) if policy else None,
        login=settings.user,
        socket=settings.socket,
    )
    used = AgentUsed(
        name=settings.agent,
        solution=casting.solution.stem if casting.solution else None,
        model=settings.model,
        effort=None if settings.agent == "model" else settings.effort,
        api=settings.chosen_api if settings.agent == "model" else None,
        workstation=settings.workstation and settings.workstation.model_dump(mode="json", include={"image", "allow"}),
        command=_redacted(settings.command) if settings.command else None,
        env=settings.variable_names,
        rights=Rights(user=settings.user.name, sudo=list(settings.user.sudo)) if settings.user else Rights(),
        limits={"seconds": task.timeout, **settings.limits.model_dump(exclude_none=True)},
    )
    return casting, used


def check_policy(policy: Policy, path: Path, play: Play, task: Task, *, can_fork: bool) -> None:
    actions = [policy.read_only, policy.reversible, policy.high_impact, policy.opaque]
    actions += (rule.action for rule in policy.rules if rule.action)
    if policy.enforced and not can_fork and ("rehearse" in actions or policy.approver.rehearse):
        raise InputError(f"{path} asks for rehearsals, and this provider cannot fork a node.")
    for number, rule in enumerate(policy.rules, 1):
        if rule.node and not any(matches(rule.node, node) for node in task.nodes):
            play.warn(f"Rule {number} of {path} names no node of this task, so it has no effect.")


def described(policy: Policy) -> dict[str, Any]:
    """For the result."""
    fields = policy.model_dump(mode="json", exclude_unset=True)
    if policy.approver.command:
        fields["approver"]["command"] = _redacted(policy.approver.command)
    return {"mode": policy.mode, **fields}


def controller_secrets(settings: AgentSettings) -> list[str]:
    """Vaulted values, and the credentials in our environment, which a program on the controller could come by."""
    if settings.agent in ("nop", "replay"):
        return vault.revealed()
    found = Redactor(vault.revealed())
    for name, text in os.environ.items():
        value = os.fsencode(text)
        is_given = name == settings.api_key_env or (name in settings.env and is_random(value))
        if len(value) >= _SHORTEST_SECRET and (is_given or _SECRET_NAME.search(name)) and not is_harmless(value):
            found.add(value)
        found.mask(f"{name}={text}")
    return [value.decode(errors="replace") for value in found.values]


def _solution(
    task: Task, settings: AgentSettings, folder: Path, variables: Variables, base: Path, lab: LabSpec | None
) -> Path | None:
    if settings.agent not in ("replay", "playbook"):
        return None
    platform = router_platform(task, variables, base, lab)
    if settings.solution and not variables.is_given("aftermath_solution"):
        solution = load_solution(task, settings.solution, folder, platform)
    else:
        solution = load_solution(task, variables.required("aftermath_solution", "reference"), base, platform)
    if (solution.steps is None) != (settings.agent == "playbook"):
        kind, agent = ("a playbook", "playbook") if solution.steps is None else ("a list of commands", "replay")
        raise InputError(f"{solution.path} is {kind}, so it needs the agent {agent}.")
    return solution.path


def _located(command: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    """A program's relative path starts at the file that names it, if it is there."""
    beside = user_path(command[0], folder)
    return (str(beside), *command[1:]) if "/" in command[0] and os.path.isfile(beside) else command


def _redacted(command: tuple[str, ...]) -> list[str]:
    redactor = Redactor(vault.revealed())
    redactor.mask(" ".join(command))
    return [redact(word, redactor.values) for word in command]
