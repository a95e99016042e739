"""The agent that is Anthropic's Claude Code. Its output tells everything."""

from __future__ import annotations

from ..._model.usage import Tokens
from ..adapter import AgentError, Job
from ..doors.client import SERVER_NAME
from ._cli import STARTUP_SECONDS, TOOL_SECONDS, CliAgent
from ._events import Event, number

_OURS = f"mcp__{SERVER_NAME}__"
_ARGUMENTS = (
    "--print",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",  # only these have an answer's output tokens
    "--tools=",
    "--strict-mcp-config",
    f"--allowedTools={_OURS}*",
    "--permission-mode=dontAsk",
    "--setting-sources=",
    "--disable-slash-commands",
    "--no-session-persistence",
)
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",  # telemetry, error reports and updates
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or `@path` in the prompt reads a file of the controller
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    "ENABLE_TOOL_SEARCH": "false",
    "MCP_TIMEOUT": str(STARTUP_SECONDS * 1000),
    "MCP_TOOL_TIMEOUT": str(TOOL_SECONDS * 1000),
    "CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT": str(TOOL_SECONDS * 1000),
}


class ClaudeCodeAgent(CliAgent):
    program = "claude"
    efforts = ("low", "medium", "high", "xhigh", "max")

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._opening_usage: Event = {}
        self._latest_answer = ""

    async def configure(self) -> tuple[list[str], dict[str, str]]:
        settings = self.settings
        options = {
            "mcp-config": self.job.doors.variables["AFTERMATH_MCP_CONFIG"],
            "model": settings.model,
            "effort": settings.effort,
            "max-budget-usd": settings.limits.cost,
        }
        endpoint = {"ANTHROPIC_BASE_URL": settings.base_url} if settings.base_url else {}
        return [*_ARGUMENTS, *(f"--{key}={value}" for key, value in options.items() if value)], _ENVIRONMENT | endpoint

    def on_output(self, event: Event) -> None:
        match event:
            case {"type": "system", "subtype": "init", "tools": list(offered)}:
                self._started(event, [str(name) for name in offered])
            case {"type": "system", "subtype": "api_retry"}:
                status = event.get("error_status")
                why = f"HTTP status {status}: {event.get('error')}." if status else "The endpoint cannot be reached."
                self.retrying(why, unauthorized=status == 401)
            case {"type": "system", "subtype": "compact_boundary"}:
                self.job.meter.compacted()
            case {"event": {"type": "message_start", "message": {"id": str(answer), "usage": dict(usage)}}}:
                self._latest_answer, self._opening_usage, self.setback = answer, usage, None
            case {"event": {"type": "message_delta", "usage": dict(usage)}}:
                known = {key: value for key, value in usage.items() if value}
                self.count_answer(_of_answer({**self._opening_usage, **known}))
            case {"type": "assistant", "message": {"model": "<synthetic>"}}:
                pass  # the CLI's own words for an error, which its result repeats
            case {"type": "assistant", "message": {"id": str(answer), "content": list(blocks), **rest}}:
                self._said(blocks)
                if answer != self._latest_answer:  # it was not streamed
                    self._latest_answer = answer
                    self.count_answer(_of_answer(rest.get("usage")))
            case {"type": "result"}:
                self._ended(event)

    def _started(self, event: Event, offered: list[str]) -> None:
        match event:
            case {"model": str(model), "claude_code_version": str(version)}:
                self.model, self.version = model, version
        if local := [name for name in offered if not name.startswith(_OURS)]:
            raise self.breach(", ".join(local))
        if not offered:
            raise AgentError(f"{self.program} did not load the lab's MCP server: {event.get('mcp_servers')}")

    def _said(self, blocks: list[object]) -> None:
        for block in blocks:
            match block:
                case {"type": "text", "text": str(text)}:
                    self.job.recorder.say("agent", text)
                case {"type": "thinking", "thinking": str(text)}:
                    self.job.recorder.say("reasoning", text)

    def _ended(self, result: Event) -> None:
        match result:
            case {"modelUsage": dict(by_model), "total_cost_usd": int(cost) | float(cost)}:
                # It prices a model that it does not know as some other.
                guessed = any(isinstance(it, dict) and it.get("costBasis") == "unknown" for it in by_model.values())
                totals = {model: _of_model(usage) for model, usage in by_model.items()}
                self.job.meter.settle(totals, None if guessed else cost)
        match result:
            case {"subtype": "error_max_budget_usd"}:
                self.job.meter.stop("cost")
            case {"is_error": True}:
                self.failure = str(result.get("result") or result.get("errors") or result.get("subtype"))
                if status := result.get("api_error_status"):
                    self.failure += f" (HTTP status {status})"
            case {"permission_denials": [{"tool_name": str(tool)}, *_]} if tool.startswith(_OURS):
                self.lockout = f"it denied a call of {tool}."


def _of_answer(usage: object) -> Tokens:
    cached, written = number(usage, "cache_read_input_tokens"), number(usage, "cache_creation_input_tokens")
    details = usage.get("output_tokens_details") if isinstance(usage, dict) else None
    return Tokens(
        input=number(usage, "input_tokens") + cached + written,
        cached=cached,
        cache_write=written,
        output=number(usage, "output_tokens"),
        reasoning=number(details, "thinking_tokens"),
    )


def _of_model(usage: object) -> Tokens:
    cached, written = number(usage, "cacheReadInputTokens"), number(usage, "cacheCreationInputTokens")
    return Tokens(
        input=number(usage, "inputTokens") + cached + written,
        cached=cached,
        cache_write=written,
        output=number(usage, "outputTokens"),
        reasoning=number(usage, "thinkingTokens"),
    )
