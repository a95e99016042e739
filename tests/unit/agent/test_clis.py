"""The adapters of the agent CLIs, with stand-ins that print what a CLI might. tests/agents runs the real ones."""

import json
import shlex

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.agents import agent_class
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.agents._events import SessionLog
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.gateway import Gateway
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import AgentSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens
from support.handover import work

AGENTS = ("claude_code", "codex", "gemini")
LOGS = {"codex": ".codex/sessions/2026/01/01/a.jsonl", "gemini": ".gemini/tmp/work/chats/a.jsonl"}
GARBAGE = ["", "{", "[1]", "null", "Welcome!", "[" * 5000, {"type": "assistant", "message": 1}, {"item": None}]
TOKENS = Tokens(input=100, cached=40, output=10, reasoning=4)


def answer(agent, count=1):
    """The `count`th answer, of `TOKENS`: in Claude's output, or in the others' logs."""
    if agent == "claude_code":
        start = {"id": str(count), "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1}}
        end = {"input_tokens": None, "output_tokens": 10, "output_tokens_details": {"thinking_tokens": 4}}
        return [
            {"event": {"type": "message_start", "message": start}},
            {"type": "assistant", "message": {**start, "content": []}},
            {"event": {"type": "message_delta", "usage": end}},
        ]
    if agent == "codex":
        each = {"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 10, "reasoning_output_tokens": 4}
        totals = {key: value * count for key, value in each.items()}
        return [{"payload": {"thread_token_usage": totals}}, {"payload": {"info": {"total_token_usage": totals}}}]
    return [{"type": "gemini", "id": str(count), "tokens": {"input": 100, "cached": 40, "output": 6, "total": 110}}] * 2


def printing(events):
    lines = [event if isinstance(event, str) else json.dumps(event) for event in events]
    return shlex.join(["printf", r"%s\n", *lines])


def play(folder, agent, output=(), *, usage=(), then="", timeout=30, **settings):
    """`usage` goes wherever this CLI reports it, and `then` is the stand-in's last shell command."""
    log = f"$HOME/{LOGS[agent]}" if agent in LOGS else None
    spending = f'mkdir -p "$(dirname "{log}")"; {printing(usage)} > "{log}"' if log else printing(usage)
    script = folder / "stand-in"
    script.write_text(f"#!/bin/sh\ncase $1 in --version|debug) exit;; esac\n{spending}\n{printing(output)}\n{then}\n")
    script.chmod(0o700)
    return work(folder, {"agent": agent, "command": ["./stand-in"], **settings}, timeout=timeout)


@pytest.mark.parametrize("agent", AGENTS)
def test_each_answer_is_counted_once_among_garbage(tmp_path, agent):
    ending = play(tmp_path, agent, GARBAGE, usage=[*answer(agent), *GARBAGE, *answer(agent, 2)]).ending
    assert (ending.error, ending.failure, ending.claimed_success) == (None, None, None)
    assert ending.usage.tokens == TOKENS + TOKENS


@pytest.mark.parametrize("agent", AGENTS)
def test_a_token_limit_ends_one_that_prints_nothing_more(tmp_path, agent):
    ending = play(tmp_path, agent, usage=answer(agent), then="sleep 60", limits={"tokens": 50}).ending
    assert (ending.stopped_by, ending.error) == ("tokens", None)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_missing_program_is_an_error(tmp_path, agent):
    assert "no-such-cli is not on the PATH" in work(tmp_path, {"agent": agent, "command": ["no-such-cli"]}).ending.error


@pytest.mark.parametrize("agent", AGENTS)
def test_a_crash_is_an_error_with_its_last_words(tmp_path, agent):
    assert "status 3. unknown option" in play(tmp_path, agent, then="echo unknown option >&2; exit 3").ending.error


@pytest.mark.parametrize("agent", AGENTS)
def test_running_out_of_time_without_an_answer_is_an_error(tmp_path, agent):
    assert "got no answer from its model" in play(tmp_path, agent, then="sleep 60", timeout=0.5).ending.error


def test_a_shell_line_gets_the_arguments_and_the_prompt(tmp_path):
    line = f"cd {shlex.quote(str(tmp_path))}; cat > prompt; exec > arguments; echo\n"
    work(tmp_path, {"agent": "claude_code", "command": line, "model": "opus", "limits": {"cost": 1.5}})
    assert {"--print", "--model=opus", "--max-budget-usd=1.5"} <= set((tmp_path / "arguments").read_text().split())
    assert (tmp_path / "prompt").read_text().endswith("call finish.\n\nDo it.")


def gemini_call(tool, **result):
    return [{"type": "tool_use", "tool_id": "1", "tool_name": tool}, {"type": "tool_result", "tool_id": "1", **result}]


@pytest.mark.parametrize(
    ("agent", "output", "tool"),
    [
        ("claude_code", [{"type": "system", "subtype": "init", "tools": ["mcp__lab__exec", "Bash"]}], "Bash"),
        ("codex", [{"type": "item.started", "item": {"type": "command_execution"}}], "command_execution"),
        ("codex", [{"type": "item.completed", "item": {"type": "file_change"}}], "file_change"),
        ("gemini", gemini_call("read_file", status="success"), "read_file"),
    ],
)
def test_a_live_local_tool_is_a_fault_of_the_harness(tmp_path, agent, output, tool):
    with pytest.raises(HarnessError, match=f"on the controller: {tool}"):
        play(tmp_path, agent, output, then="sleep 60")


@pytest.mark.parametrize(
    ("agent", "output"),
    [
        ("claude_code", [{"type": "result", "permission_denials": [{"tool_name": "mcp__lab__exec"}]}]),
        ("codex", [{"item": {"server": "lab", "tool": "exec", "error": {"message": "user cancelled the call"}}}]),
        ("gemini", gemini_call("mcp_lab_exec", error={"type": "policy_violation", "message": "Denied."})),
    ],
)
def test_our_calls_not_being_allowed_is_an_error(tmp_path, agent, output):
    assert "could not use the lab's tools" in play(tmp_path, agent, output, usage=answer(agent)).ending.error


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        ("claude_code", {"type": "system", "subtype": "api_retry", "error_status": 401}),
        ("codex", {"type": "error", "message": "Reconnecting... 1/5 (unexpected status 401 Unauthorized)"}),
    ],
)
def test_a_refused_key_is_not_left_to_be_retried(tmp_path, agent, event):
    assert "refused the key" in play(tmp_path, agent, [event], then="sleep 60").ending.error


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        ("claude_code", {"type": "result", "subtype": "success", "is_error": True, "result": "No credit."}),
        ("codex", {"type": "turn.failed", "error": {"message": "No credit."}}),
        ("gemini", {"type": "result", "status": "error", "error": {"message": "No credit."}}),
    ],
)
def test_giving_up_is_an_error_even_with_status_0(tmp_path, agent, event):
    assert "gave up. No credit." in play(tmp_path, agent, [event]).ending.error


def gave_up(agent, words, **more):
    return {
        "claude_code": {"type": "result", "is_error": True, "result": words, **more},
        "codex": {"type": "turn.failed", "error": {"message": words}},
        "gemini": {"type": "result", "status": "error", "error": {"message": words, **more}},
    }[agent]


@pytest.mark.parametrize(
    ("agent", "words", "more", "is_outage"),
    [
        ("claude_code", "API Error: Repeated 529 Overloaded errors.", {}, True),
        ("claude_code", "Credit balance is too low", {"api_error_status": 400}, True),
        ("claude_code", "Please run /login", {"api_error_status": 401}, True),
        ("claude_code", "Prompt is too long", {"api_error_status": 400}, False),
        ("claude_code", "error_max_turns", {}, False),
        ("codex", "Quota exceeded. Check your plan and billing details.", {}, True),
        ("codex", "exceeded retry limit, last status: 429 Too Many Requests", {}, True),
        ("codex", "Codex ran out of room in the model's context window.", {}, False),
        ("codex", "stream disconnected before completion: Incomplete response, reason: max_output_tokens", {}, False),
        ("gemini", "[API Error: Come back tomorrow.]", {"type": "TerminalQuotaError"}, True),
        ("gemini", "[API Error: The model is overloaded.]", {}, True),
        ("gemini", "Reached max session turns for this session.", {}, False),
    ],
)
def test_whose_fault_it_is_that_a_cli_gives_up_midway(tmp_path, monkeypatch, agent, words, more, is_outage):
    monkeypatch.setattr(Gateway, "used", property(lambda _: True, lambda *_: None), raising=False)
    ending = play(tmp_path, agent, [gave_up(agent, words, **more)], usage=answer(agent), then="exit 1").ending
    assert (ending.error, bool(ending.fault), words in ending.failure) == (None, is_outage, True)


@pytest.mark.parametrize("recovers", [False, True])
def test_time_that_runs_out_during_retries_is_the_endpoints_fault(tmp_path, monkeypatch, recovers):
    monkeypatch.setattr(Gateway, "used", property(lambda _: True, lambda *_: None), raising=False)
    retry = {"type": "system", "subtype": "api_retry", "error_status": 529}
    output = [retry, *answer("claude_code", 2) * recovers]
    ending = play(tmp_path, "claude_code", output, usage=answer("claude_code"), then="sleep 60", timeout=1.5).ending
    assert (ending.stopped_by, bool(ending.fault)) == ("timeout", not recovers)


def test_an_answer_of_claude_that_was_not_streamed_is_counted_once(tmp_path):
    block = {"type": "assistant", "message": {"id": "1", "content": [], "usage": {"output_tokens": 7}}}
    assert play(tmp_path, "claude_code", [block, block]).ending.usage.tokens == Tokens(output=7)


def test_the_budget_of_claude_is_the_cost_limit_and_its_totals_are_final(tmp_path):
    totals = {"opus": {"inputTokens": 5, "cacheCreationInputTokens": 2, "outputTokens": 3}}
    result = {"type": "result", "subtype": "error_max_budget_usd", "total_cost_usd": 2, "modelUsage": totals}
    ending = play(tmp_path, "claude_code", [result], usage=answer("claude_code"), then="exit 1").ending
    assert (ending.stopped_by, ending.error) == ("cost", None)
    assert (ending.usage.tokens, ending.usage.cost) == (Tokens(input=7, cache_write=2, output=3), 2)


@pytest.mark.parametrize(
    "settings",
    [
        {"agent": "claude_code", "effort": "minimal"},
        {"agent": "gemini", "effort": "xhigh"},
        {"agent": "gemini", "effort": "low", "model": "gemini-2.5-pro"},
    ],
)
def test_an_effort_that_cannot_be_passed_on_is_refused(settings):
    with pytest.raises(InputError, match="no effort"):
        agent_class(settings["agent"]).check(AgentSettings.model_validate(settings))


def test_a_half_written_line_of_a_log_is_waited_for(tmp_path):
    log = SessionLog(tmp_path, "*.jsonl")
    assert list(log.news()) == []
    (tmp_path / "a.jsonl").write_text('{"a": 1}\n{"b"')
    assert list(log.news()) == [{"a": 1}]
    (tmp_path / "a.jsonl").write_text('{"a": 1}\n{"b": 2}\n')
    assert list(log.news()) == [{"b": 2}]
