"""The agents. Each is a module here that is named as in its settings, with one `Agent` and a line in `_CLASSES`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..._model.agent import AgentName
    from ..adapter import Agent

_CLASSES: dict[AgentName, str] = {
    "nop": "NopAgent",
    "replay": "ReplayAgent",
    "command": "CommandAgent",
    "playbook": "PlaybookAgent",
    "human": "HumanAgent",
    "caller": "CallerAgent",
    "model": "ModelAgent",
    "claude_code": "ClaudeCodeAgent",
    "codex": "CodexAgent",
    "gemini": "GeminiAgent",
}


def agent_class(name: AgentName) -> type[Agent]:
    found: type[Agent] = getattr(import_module(f".{name}", __package__), _CLASSES[name])
    return found
