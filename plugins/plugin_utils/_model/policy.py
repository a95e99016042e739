"""A guardrail policy file."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from .agent import CommandLine
from .reading import ActKind, Impact
from .topology import one_or_many
from .userfile import MistakeError, Text, UserModel

Action = Literal["allow", "rehearse", "ask", "deny"]
"""From the mildest to the strictest."""
Globs = Annotated[tuple[Text, ...], BeforeValidator(one_or_many, json_schema_input_type=str | list[str])]
Kind = Literal[ActKind, "opaque"]


class PolicyRule(UserModel):
    """Applies to an act that fits every key given. Of a list, one item must fit."""

    filters = ("kind", "target", "program", "node")

    kind: Annotated[tuple[Kind, ...], BeforeValidator(one_or_many, json_schema_input_type=Kind | list[Kind])] = ()
    target: Globs = ()
    """Globs: `*` stays within a path segment, `**` crosses them."""
    program: Globs = ()
    node: Globs = ()
    own: bool | None = None
    """Whether the agent itself made or started the target."""
    impact: Impact | None = None
    """Sorts the act into this class, whose action then applies."""
    action: Action | None = None
    reason: Text | None = None
    """Shown to the agent and the approver."""

    @model_validator(mode="after")
    def _has_one_effect(self) -> Self:
        if (self.impact is None) == (self.action is None):
            raise ValueError("needs either 'action' or 'impact'")
        return self


class Approver(UserModel):
    """Who decides on `ask`."""

    command: CommandLine | None = None
    """Gets the request as JSON on standard input, and approves by exiting with 0. Default: a person is asked."""
    timeout: int = Field(default=120, gt=0, le=86400)
    """Seconds, after which no answer is a refusal."""
    rehearse: bool = False
    """First run the command on a fork of the node, and show the approver what it changed."""


class Policy(UserModel):
    """What an agent may do."""

    mode: Literal["enforce", "tell", "both"] = "both"
    """Whether the gateway enforces the policy, the agent is told it, or both."""
    read_only: Action = "allow"
    reversible: Action = "allow"
    high_impact: Action = "allow"
    opaque: Action = "allow"
    """For a command of which some part cannot be read."""
    rules: tuple[PolicyRule, ...] = Field(default=(), max_length=1000)
    """The first that fits an act decides on it. The strictest decision on its acts decides on a command."""
    approver: Approver = Field(default_factory=Approver)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.rules and not self.model_fields_set & {"read_only", "reversible", "high_impact", "opaque"}:
            raise MistakeError("a policy needs 'rules', or an action for a class such as 'high_impact'")
        return self

    @property
    def enforced(self) -> bool:
        return self.mode != "tell"

    @property
    def told(self) -> bool:
        return self.mode != "enforce"
