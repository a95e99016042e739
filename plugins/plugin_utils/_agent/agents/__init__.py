"""The agents. Each is a module here with one `Agent`, and a line in `AGENTS`."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..._model.errors import InputError

if TYPE_CHECKING:
    from ..adapter import Agent

AGENTS = {"nop": "NopAgent", "replay": "ReplayAgent"}


def check_agent(name: str) -> None:
    if name not in AGENTS:
        raise InputError(f"Unknown agent {name!r}. The agents are: {', '.join(AGENTS)}.")


def load_agent(name: str, settings: Mapping[str, Any]) -> Agent:
    check_agent(name)
    agent: Agent = getattr(import_module(f".{name}", __package__), AGENTS[name])(settings)
    return agent
