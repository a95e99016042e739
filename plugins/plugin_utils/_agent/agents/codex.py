"""The agent that is OpenAI's Codex CLI. Its model, version, tokens and compactions are only in its session log."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from ..._model.files import write_atomically
from ..._model.usage import Tokens
from ..adapter import Job
from ..doors.client import SERVER_NAME
from ..tools import TOOLS
from ._cli import STARTUP_SECONDS, TOOL_SECONDS, CliAgent
from ._events import Event, number, parsed

_KEY = "OPENAI_API_KEY"
_VENDOR_URL = "https://api.openai.com/v1"
_LOCAL_ITEMS = ("command_execution", "file_change", "web_search")
_FEATURES_OFF = (
    "apps",
    "browser_use",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "plugins",
    "shell_snapshot",
    "shell_tool",
    "sleep_tool",
    "tool_suggest",
    "unbounded_connection_retries",
    "unified_exec",
    "view_image",
)
_SETTINGS = {
    "sandbox_mode": "read-only",
    "approval_policy": "never",
    "web_search": "disabled",
    "features": dict.fromkeys(_FEATURES_OFF, False),
    "agents.enabled": False,
    "skills": {"include_instructions": False, "bundled.enabled": False},
    "tools": {"experimental_request_user_input.enabled": False, "update_plan.enabled": False},
    "project_root_markers": [],
    "project_doc_max_bytes": 0,
    "check_for_update_on_startup": False,
    "analytics.enabled": False,
    "feedback.enabled": False,
    "model_reasoning_summary": "auto",
}
_TOKEN_KEYS = {
    "input": "input_tokens",
    "cached": "cached_input_tokens",
    "cache_write": "cache_write_input_tokens",
    "output": "output_tokens",
    "reasoning": "reasoning_output_tokens",
}


class CodexAgent(CliAgent):
    program = "codex"
    log_pattern = ".codex/sessions/*/*/*/*.jsonl"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._counted = Tokens()

    async def configure(self) -> tuple[list[str], dict[str, str]]:
        settings, (command, *arguments) = self.settings, self.job.doors.mcp_command
        keyless = settings.base_url and _KEY not in self.job.assignment.variables
        config = {
            **_SETTINGS,
            "model_catalog_json": await self._catalog_without_patching(),
            "model": settings.model,
            "model_reasoning_effort": settings.effort,
            # Its built-in provider does not read the usual variable.
            "model_provider": "aftermath",
            "model_providers.aftermath": {
                "name": "aftermath",
                "base_url": settings.base_url or _VENDOR_URL,
                "env_key": None if keyless else _KEY,
            },
            f"mcp_servers.{SERVER_NAME}": {
                "command": command,
                "args": arguments,
                "required": True,
                "default_tools_approval_mode": "approve",
                "omit_tools_from": ["deferred", "code_mode"],  # or the model must search for them, or script them
                "startup_timeout_sec": STARTUP_SECONDS,
                "tool_timeout_sec": TOOL_SECONDS,
            },
        }
        folder = self.home / ".codex"
        write_atomically(folder / "config.toml", "".join(_toml(config)))
        return ["exec", "--json", "--skip-git-repo-check", "-"], {"CODEX_HOME": str(folder)}

    def on_output(self, event: Event) -> None:
        match event:
            case {"item": {"type": "agent_message" | "reasoning" | "mcp_tool_call"}}:
                self.setback = None
        match event:
            case {"item": {"type": str(kind)}} if kind in _LOCAL_ITEMS:
                raise self.breach(kind)
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.job.recorder.say("agent", text)
            case {"type": "item.completed", "item": {"type": "reasoning", "text": str(text)}}:
                self.job.recorder.say("reasoning", text)
            case {"item": {"server": server, "tool": str(tool), "error": {"message": str(why)}}}:
                if server == SERVER_NAME and tool in TOOLS:
                    self.lockout = why
            case {"type": "error", "message": str(why)}:
                self.retrying(why, unauthorized="status 401" in why)
            case {"type": "turn.failed", "error": {"message": str(why)}}:
                self.failure = why
            case {"type": "turn.completed", "usage": totals}:
                self.answered = True
                self._count_up_to(totals)

    def on_log(self, event: Event) -> None:
        match event:
            case {"type": "session_meta", "payload": {"cli_version": str(version)}}:
                self.version = version
            case {"type": "turn_context", "payload": {"model": str(model)}}:
                self.model = model
            # The first is written before the answer's calls run. Older versions have only the second.
            case {"payload": {"thread_token_usage": totals} | {"info": {"total_token_usage": totals}}}:
                self._count_up_to(totals)
            case {"type": "compacted"}:
                self.job.meter.compacted()

    async def _catalog_without_patching(self) -> str | None:
        """No setting takes `apply_patch` away: each model's entry in the catalog grants it."""
        match parsed(await self.query("debug", "models", "--bundled")):
            case {"models": list(models)}:
                entries = [{**model, "apply_patch_tool_type": None} for model in models if isinstance(model, dict)]
                write_atomically(self.home / "models.json", json.dumps({"models": entries}))
                return str(self.home / "models.json")
        return None

    def _count_up_to(self, totals: object) -> None:
        """Codex repeats its running totals."""
        added = Tokens(**{name: max(number(totals, _TOKEN_KEYS[name]) - had, 0) for name, had in self._counted})
        if added.total:
            self._counted += added
            self.count_answer(added)


def _toml(table: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _toml(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key} = {json.dumps(value, ensure_ascii=False)}\n"
