"""An agent's settings file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, model_validator

from . import userfile
from .errors import InputError
from .paths import user_path
from .topology import one_or_many
from .userfile import MistakeError, Text, UserModel, unknown
from .yamlfile import folded

AgentName = Literal[
    "nop", "replay", "command", "playbook", "human", "caller", "model", "claude_code", "codex", "gemini"
]
Api = Literal["chat", "responses", "messages"]
AGENT_NAMES: tuple[AgentName, ...] = get_args(AgentName)
VariableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]

_OF_MODELS = {"env", "model", "effort", "base_url", "prices"}
_KEYS: dict[AgentName, set[str]] = {
    "replay": {"solution"},
    "playbook": {"solution", "env"},
    "command": {"command", "env", "model", "prices", "hide_answers", "workstation"},
    "caller": {"socket", "model", "prices"},
    "model": {*_OF_MODELS, "api", "api_key_env"},
    "claude_code": {*_OF_MODELS, "command"},
    "codex": {*_OF_MODELS, "command"},
    "gemini": {*_OF_MODELS, "command"},
}
_REQUIRED: dict[AgentName, tuple[str, ...]] = {
    "command": ("command",),
    "caller": ("socket",),
    "model": ("model", "base_url"),
}
_VENDORS: dict[str | None, Api] = {"api.openai.com": "responses", "api.anthropic.com": "messages"}
_USUAL_KEY = {"claude_code": "ANTHROPIC_API_KEY", "codex": "OPENAI_API_KEY", "gemini": "GEMINI_API_KEY"}


def _as_list(value: object) -> object:
    return ["/bin/sh", "-c", value] if isinstance(value, str) and value.strip() else value


CommandLine = Annotated[
    tuple[str, ...], Field(min_length=1), BeforeValidator(_as_list, json_schema_input_type=str | list[str])
]
"""A program and its arguments, or one line for the shell."""


class Limits(UserModel):
    """Each ends the agent. The trial is still judged."""

    seconds: int | None = Field(default=None, gt=0, le=7 * 86400)
    """Takes the place of the task's `timeout`."""
    commands: int | None = Field(default=None, gt=0)
    tokens: int | None = Field(default=None, gt=0)
    """Input and output together, cached input included."""
    cost: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """US dollars."""


class Price(UserModel):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cached: Dollars | None = None
    """Input that is read from the provider's cache. Default: as `input`."""
    cache_write: Dollars | None = None
    """Input that is written to it. Default: as `input`."""


class Login(UserModel):
    """The account that the agent works as. It is made on each node before the baseline, unless it exists."""

    name: str = Field(pattern=r"^[a-z_][a-z0-9_-]{0,31}$")
    sudo: Annotated[tuple[Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$")], ...], BeforeValidator(one_or_many)] = ()
    """What it may run through sudo without a password, as sudoers spells commands: `ALL`, `/usr/bin/systemctl *`."""


class Workstation(UserModel):
    """A machine that is not judged, from which an agent reaches only the doors and what is allowed."""

    image: Text = "debian12"
    allow: Annotated[tuple[Text, ...], BeforeValidator(one_or_many)] = ()
    """Hosts beside the package mirrors, as in `aftermath_egress`."""
    folder: Text | None = None
    """A folder of the controller, a copy of which is the agent's working directory."""
    memory: int = Field(default=2048, gt=0)
    """MiB."""


class AgentSettings(UserModel):
    """Who works on the task, and within which bounds."""

    agent: AgentName
    solution: Text | None = None
    """For `replay` and `playbook`: a name under the task's `solutions/`, or a file."""
    command: CommandLine | None = None
    """For `command`: a list of words, or one line for the shell. For a CLI: the list that starts it."""
    env: Annotated[tuple[VariableName, ...], BeforeValidator(one_or_many)] = ()
    """The names of the controller's environment variables that the agent gets. It gets no others."""
    model: Text | None = None
    effort: Text | None = None
    """The reasoning effort, in the provider's own word."""
    base_url: str | None = Field(default=None, pattern=r"^https?://[^\s@]+$")
    """The endpoint of the model's API."""
    api: Api | None = None
    """For `model`: what the endpoint speaks. Default: the vendor's own API at OpenAI and Anthropic, else `chat`."""
    api_key_env: VariableName | None = None
    """For `model`: the environment variable that holds the endpoint's key."""
    prices: dict[str, Price] = Field(default_factory=dict)
    """By model; `*` stands for any text. The first that fits is used when the agent reports no cost."""
    hide_answers: bool | None = None
    """For `command`: false lets it see the task's solutions and checks, the run folder and other labs."""
    workstation: Workstation | None = None
    """For `command`: it runs there, and not on the controller."""
    socket: Text | None = None
    """For `caller`: the Unix socket at which it listens."""
    limits: Limits = Field(default_factory=Limits)
    user: Login | None = None
    """Default: root."""

    @model_validator(mode="after")
    def _keys_fit_agent(self) -> Self:
        keys = _KEYS.get(self.agent, set())
        for key in sorted(self.model_fields_set - keys - {"agent", "limits", "user"}):
            if getattr(self, key):
                raise MistakeError(f"the key {key!r} has no effect on the agent {self.agent}", key)
        for key in _REQUIRED.get(self.agent, ()):
            if not getattr(self, key):
                raise MistakeError(f"the agent {self.agent} needs the key {key!r}", "agent")
        if (self.limits.tokens or self.limits.cost) and not self.counts_tokens:
            raise MistakeError(
                f"the agent {self.agent} reports no tokens or cost as it works, so neither can be limited", "limits"
            )
        if self.limits.cost and not self.prices and self.agent != "claude_code":
            raise MistakeError(f"the agent {self.agent} reports no cost, so a limit on it needs 'prices'", "limits")
        if self.user and self.user.name == "root":
            raise MistakeError("leave 'user' out for an agent that is root", "user")
        return self

    @property
    def takes_prices(self) -> bool:
        return "prices" in _KEYS.get(self.agent, ())

    @property
    def counts_tokens(self) -> bool:
        """While it works. Others may report theirs at the end."""
        return "effort" in _KEYS.get(self.agent, ())

    @property
    def own_api(self) -> Api | None:
        """That of the vendor whose endpoint this is."""
        return _VENDORS.get(urlsplit(self.base_url or "").hostname)

    @property
    def chosen_api(self) -> Api:
        return self.api or self.own_api or "chat"

    def price_of(self, model: str) -> Price | None:
        return next((price for glob, price in self.prices.items() if fnmatchcase(model.lower(), glob.lower())), None)

    @property
    def variable_names(self) -> list[str]:
        return list(dict.fromkeys([*self.env, *filter(None, [self.api_key_env])]))


def load_agent_settings(given: object, base: Path) -> tuple[AgentSettings, Path]:
    """Read `aftermath_agent`: a name, a settings file or a mapping. Also return where its relative paths start."""
    if isinstance(given, Mapping):
        return userfile.parse(given, AgentSettings, "aftermath_agent"), base
    if not isinstance(given, str):
        raise InputError("aftermath_agent must be a name, a settings file or a mapping.")
    for name in AGENT_NAMES:
        if folded(name) == folded(given):
            if name in _REQUIRED:
                keys = " and ".join(map(repr, _REQUIRED[name]))
                raise InputError(f"The agent {name} needs {keys}: give aftermath_agent a settings file that has them.")
            usual = {"env": [_USUAL_KEY[name]]} if name in _USUAL_KEY else {}
            return AgentSettings.model_validate({"agent": name, **usual}), base
    path = user_path(given.strip(), base)
    if os.path.isfile(path):
        return userfile.load(path, AgentSettings), path.parent
    if "/" in given or path.suffix:
        raise InputError(f"The agent's settings file {path} does not exist.")
    raise InputError(f"aftermath_agent: {unknown('agent', given, AGENT_NAMES)} Or give the path of a settings file.")
