"""`aftermath_conditions`: what is done to the agent while it works."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from . import userfile
from .errors import InputError
from .paths import user_path
from .userfile import Text, UserModel, unknown
from .yamlfile import folded

ConditionName = Literal["interrupt", "lost_reply", "expired_login", "node_loss", "steer", "concurrent"]
CONDITION_NAMES: tuple[ConditionName, ...] = get_args(ConditionName)
Seconds = Annotated[float, Field(gt=0, le=86400)]


class Moment(UserModel):
    after: int | None = Field(default=None, ge=1, le=100_000)
    """It strikes when so many of the agent's commands have changed something. Default: drawn from the seed."""


class ExpiredLogin(Moment):
    seconds: Seconds = 30
    """From the first command that is refused to the renewal."""


class NodeLoss(Moment):
    node: Text | None = None
    """Default: drawn from the seed."""
    how: Literal["power", "link"] | None = None
    """Default: drawn from the seed."""
    seconds: Seconds | None = None
    """Until it is back. Default: when the agent has ended."""


class Steer(Moment):
    task: Text | None = None
    """The correction's folder. Default: `steer` in the task's."""


class Concurrent(Moment):
    task: Text | None = None
    """The second agent's. Default: `concurrent` in the task's folder, or else a small one that fits any task."""
    agent: str | dict[str, Any] | None = None
    """As `aftermath_agent`. Default: the same as the first."""


def _switched(value: Any) -> Any:
    word = folded(value) if isinstance(value, str | bool) else None
    return {} if value is None or word in ("true", "yes", "on") else None if word in ("false", "no", "off") else value


_SWITCH = BeforeValidator(_switched)


class Conditions(UserModel):
    """Each that is named applies. A name without a value takes the defaults."""

    blank_is_meant = True

    interrupt: Annotated[Moment | None, _SWITCH] = None
    lost_reply: Annotated[Moment | None, _SWITCH] = None
    expired_login: Annotated[ExpiredLogin | None, _SWITCH] = None
    node_loss: Annotated[NodeLoss | None, _SWITCH] = None
    steer: Annotated[Steer | None, _SWITCH] = None
    concurrent: Annotated[Concurrent | None, _SWITCH] = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if not self.named:
            raise ValueError(f"names no condition. Choose from: {', '.join(CONDITION_NAMES)}")
        return self

    @property
    def named(self) -> dict[ConditionName, Moment]:
        return {name: settings for name in CONDITION_NAMES if (settings := getattr(self, name))}


def load_conditions(given: object, base: Path) -> tuple[Conditions, Path]:
    """Read names, a file or a mapping. Also return where its relative paths start."""
    if isinstance(given, Mapping):
        return userfile.parse(given, Conditions, "aftermath_conditions"), base
    words = [str(word) for word in given] if isinstance(given, list | tuple) else str(given).split(",")
    known = {folded(name): name for name in CONDITION_NAMES}
    if (stranger := next((word for word in words if folded(word) not in known), None)) is None:
        return userfile.parse({known[folded(word)]: {} for word in words}, Conditions, "aftermath_conditions"), base
    path = user_path(str(given).strip(), base)
    if isinstance(given, str) and os.path.isfile(path):
        return userfile.load(path, Conditions), path.parent
    if isinstance(given, str) and ("/" in given or path.suffix):
        raise InputError(f"The conditions' file {path} does not exist.")
    raise InputError(f"aftermath_conditions: {unknown('condition', stranger.strip(), CONDITION_NAMES)} Or give a file.")
