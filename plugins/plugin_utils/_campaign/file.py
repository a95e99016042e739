"""A campaign's file."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .._model.agent import Dollars, Price
from .._model.topology import one_or_many
from .._model.userfile import MistakeError, Text, UserModel

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SET_BY_MATRIX = ("task", "agent", "solution", "policy", "conditions", "seed", "run_dir", "keep", "lab", "fail_on")


def _deadline(value: Any) -> Any:
    if found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhd]?)", str(value).strip().lower()):
        return float(found[1]) * _SECONDS[found[2]]
    try:
        return value if value is None else datetime.fromisoformat(str(value).strip()).astimezone()
    except ValueError:
        raise ValueError("must be a duration such as 90m or 8h, or a time such as 2027-01-31 06:00") from None


def _named(value: Any) -> Any:
    """A list of agents' names or settings files stands for arms of those names."""
    listed = one_or_many(value)
    return (
        {item: item for item in listed}
        if isinstance(listed, list) and all(isinstance(it, str) for it in listed)
        else value
    )


def _distinct(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(set(values)) < len(values):
        raise ValueError("names something twice; use 'repeats' for more trials")
    return values


Names = Annotated[tuple[Text, ...], Field(min_length=1), BeforeValidator(one_or_many), AfterValidator(_distinct)]
Files = Annotated[tuple[Text | None, ...], Field(min_length=1), BeforeValidator(one_or_many), AfterValidator(_distinct)]


class Prices(UserModel):
    """In US dollars."""

    models: dict[str, Price] = Field(default_factory=dict)
    """As an agent's `prices`, for those that have none."""
    machine_hour: Dollars | None = None
    """For one node."""
    human_hour: Dollars | None = None
    minutes_per_intervention: float = Field(default=5, gt=0, allow_inf_nan=False)


class Workers(UserModel):
    """A Receptor mesh."""

    socket: Text
    """The control socket of the Receptor node on this machine."""
    nodes: Names
    """The nodes that run trials. Each runs `parallel` at a time."""
    work_type: Text = "ansible-runner"


class CampaignFile(UserModel):
    """A matrix of trials. Relative paths start at this file."""

    tasks: Names
    """Names, globs or folders."""
    agents: Annotated[dict[Text, str | dict[str, Any]], Field(min_length=1), BeforeValidator(_named)]
    """By a name of your choice, what `aftermath_agent` takes."""
    images: Names | None = None
    providers: Names | None = None
    routers: Names | None = None
    """What `aftermath_router` takes. Only tasks with a router are run for each."""
    policies: Files = (None,)
    """Files of guardrails; null is the arm without one."""
    conditions: Files = (None,)
    """Names or files; null is the arm without any."""
    repeats: int = Field(default=1, ge=1, le=100_000)
    parallel: int | None = Field(default=None, ge=1, le=256)
    """Default: what the cores and the memory allow; on a mesh, 1 for each worker."""
    inventory: Text | None = None
    vars: dict[str, Any] = Field(default_factory=dict)
    """Further variables for each trial."""
    prices: Prices = Field(default_factory=Prices)
    budget: Dollars | None = None
    """No trial starts once the models have cost this much."""
    deadline: Annotated[
        float | datetime | None, BeforeValidator(_deadline, json_schema_input_type=str | int | None)
    ] = None
    """No trial starts after it: a duration from the start of `aftermath run`, or a time."""
    seed: int = 0
    """Of the trials' order, and of what conditions leave open."""
    workers: Workers | None = None

    @model_validator(mode="after")
    def _vars_leave_the_matrix_alone(self) -> Self:
        axes = {"image": self.images, "provider": self.providers, "router": self.routers}
        for name in (*_SET_BY_MATRIX, *(name for name, axis in axes.items() if axis)):
            if f"aftermath_{name}" in self.vars:
                raise MistakeError(f"the campaign sets aftermath_{name} itself", "vars", f"aftermath_{name}")
        return self
