"""All that a handover is given. It holds secrets, so it travels only through the supervisor's socket."""

from __future__ import annotations

from pathlib import Path

from pydantic import Field

from .._model.agent import AgentSettings
from .._model.conditions import Conditions
from .._model.policy import Policy
from .._model.stored import Record
from .._model.task import Answer, Step


class Correction(Record):
    text: str
    followed: Step | None = None


class Assignment(Record):
    settings: AgentSettings
    instruction: str
    timeout: float
    trace_file: Path
    directory: Path
    """The user's working directory."""
    hidden: list[Path] = Field(default_factory=list)
    """What its program must not see."""
    starter: list[str] = Field(default_factory=list)
    """The program that takes its command to a workstation."""
    witnesses: list[str] = Field(default_factory=list)
    groups: dict[str, list[str]] = Field(default_factory=dict)
    """By node, for the inventory."""
    steps: list[Step] = Field(default_factory=list)
    playbook: Path | None = None
    answers: list[Answer] = Field(default_factory=list)
    policy: Policy | None = None
    variables: dict[str, str] = Field(default_factory=dict, repr=False)
    """What the agent's environment gets beside its doors."""
    secrets: list[str] = Field(default_factory=list, repr=False)
    """The controller's own, which must reach no file."""
    conditions: Conditions | None = None
    correction: Correction | None = None
    second: Assignment | None = None
    """That of the agent which works at the same time."""
