"""The agent that is Google's Gemini CLI. Its answers, with their thoughts and tokens, come from its session log."""

from __future__ import annotations

import json
import re

from ..._model.agent import AgentSettings
from ..._model.errors import InputError
from ..._model.files import write_atomically
from ..._model.usage import Tokens
from ..adapter import Job
from ..doors.client import SERVER_NAME
from ..tools import TOOLS
from ._cli import TOOL_SECONDS, CliAgent
from ._events import Event, number

_OURS = {f"mcp_{SERVER_NAME}_{name}" for name in TOOLS}
# The setting `tools.core: []` would take our tools away too.
_POLICY = f"""
[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
mcpName = "{SERVER_NAME}"
toolName = "*"
decision = "allow"
priority = 950
"""
_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "context": {"includeDirectoryTree": False, "memoryBoundaryMarkers": []},
    "experimental": {"enableAgents": False},
    "skills": {"enabled": False},
    "hooksConfig": {"enabled": False},
    "tools": {"useRipgrep": False},
}
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
"""The CLI puts this in the model's mouth when it compacts, and leaves no other sign."""


class GeminiAgent(CliAgent):
    program = "gemini"
    efforts = ("minimal", "low", "medium", "high")
    log_pattern = ".gemini/tmp/*/chats/*.jsonl"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._calls: dict[str, str] = {}
        self._recorded: set[str] = set()
        self._attempts: list[str] = []
        self._just_compacted = False

    @classmethod
    def check(cls, settings: AgentSettings) -> None:
        super().check(settings)
        if settings.effort and re.search(r"gemini-[12]\.", settings.model or ""):
            raise InputError(f"The model {settings.model} takes no effort: that begins with Gemini 3.")

    async def configure(self) -> tuple[list[str], dict[str, str]]:
        settings, (command, *arguments) = self.settings, self.job.doors.mcp_command
        server = {"command": command, "args": arguments, "trust": True, "timeout": TOOL_SECONDS * 1000}
        config: dict[str, object] = {**_SETTINGS, "mcpServers": {SERVER_NAME: server}}
        if settings.effort:
            thinking = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": settings.effort.upper()}}}
            config["modelConfigs"] = {"customOverrides": [{"match": {"model": "chat-base"}, "modelConfig": thinking}]}
        folder = self.home / ".gemini"
        write_atomically(folder / "settings.json", json.dumps(config))
        write_atomically(folder / "policies" / "lab.toml", _POLICY)
        write_atomically(folder / ".env", "")  # it loads the nearest one, which could else be the user's
        if version := re.search(r"^\d+\.\d+\S*$", await self.query("--version"), re.MULTILINE):
            self.version = version[0]
        options = ["--output-format=stream-json", "--skip-trust", f"--allowed-mcp-server-names={SERVER_NAME}"]
        model = [f"--model={settings.model}"] if settings.model else []
        endpoint = {"GOOGLE_GEMINI_BASE_URL": settings.base_url} if settings.base_url else {}
        return [*options, *model], {"GEMINI_CLI_NO_RELAUNCH": "true", "GEMINI_CLI_HOME": str(self.home), **endpoint}

    def on_output(self, event: Event) -> None:
        match event:
            case {"type": "tool_use", "tool_id": str(call), "tool_name": str(tool)}:
                self._calls[call] = tool
            case {"type": "tool_result", "tool_id": str(call)} if call in self._calls:
                self._called(self._calls.pop(call), event)
            case {"type": "error", "message": str(why)}:
                self.setback = why
            case {"type": "result"}:
                self._ended(event)

    def on_log(self, event: Event) -> None:
        match event:
            # An answer is written again whenever one of its calls gets on.
            case {"type": "gemini", "id": str(answer), "tokens": dict(tokens)} if answer not in self._recorded:
                self._recorded.add(answer)
                self._answered(event, tokens)
            case {"type": "gemini", "content": [{"text": text}]} if text == _AFTER_SUMMARY and not self._just_compacted:
                self._just_compacted = True
                self.job.meter.compacted()

    def on_stderr(self, text: str) -> None:
        if "MCP issues detected" in text:
            self.lockout = "it did not load the MCP server."
        attempts = re.findall(r"^Attempt \d+ failed.*", text, re.MULTILINE)
        if attempts != self._attempts:
            self._attempts, self.setback = attempts, attempts[-1] if attempts else None

    def _called(self, tool: str, result: Event) -> None:
        match result:
            case {"status": "success"} if tool not in _OURS:
                raise self.breach(tool)
            case {"error": {"type": "tool_not_registered" | "policy_violation", "message": str(why)}} if tool in _OURS:
                self.lockout = why

    def _answered(self, answer: Event, tokens: Event) -> None:
        self._just_compacted = False
        thoughts, text, model = answer.get("thoughts"), answer.get("content"), answer.get("model")
        for thought in thoughts if isinstance(thoughts, list) else ():
            match thought:
                case {"subject": str(subject), "description": str(description)}:
                    self.job.recorder.say("reasoning", f"{subject}\n{description}".strip())
        if isinstance(text, str):
            self.job.recorder.say("agent", text)
        if isinstance(model, str):
            self.model = model
        self.count_answer(_tokens(tokens, "input", "output", "total"))

    def _ended(self, result: Event) -> None:
        match result:
            # These include what it asked on the side, to choose a model or to compact.
            case {"stats": {"models": dict(models)}}:
                totals = {
                    name: _tokens(it, "input_tokens", "output_tokens", "total_tokens") for name, it in models.items()
                }
                self.job.meter.settle({name: tokens for name, tokens in totals.items() if tokens.total})
        match result:
            case {"status": "success"}:
                self.answered = True
            case {"error": {"type": "TerminalQuotaError" | "RetryableQuotaError", "message": str(why)}}:
                self.failure = f"It has no quota left. {why}"
            case {"error": {"message": str(why)}}:
                self.failure = why
            case _:
                self.failure = self.setback or "It gave no reason."


def _tokens(counts: object, input_key: str, output_key: str, total_key: str) -> Tokens:
    """Thoughts are in Gemini's total, but not in its output."""
    prompt, output = number(counts, input_key), number(counts, output_key)
    thoughts = max(number(counts, total_key) - prompt - output, 0)
    return Tokens(input=prompt, cached=number(counts, "cached"), output=output + thoughts, reasoning=thoughts)
