"""The `model` agent's loop."""

import json
import subprocess
import sys

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.agents import model
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import AgentSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens
from support.chat import FINISH, answer, call, chat_server, refusal, run
from support.faulty import ScriptedNode
from support.handover import work

PRICE = {"input": 1000, "output": 0}
OVERFLOW = refusal(400, "This model's maximum context length is 8192 tokens.")


@pytest.fixture
def converse(tmp_path):
    def converse(*script, nodes=None, **settings):
        with chat_server(*script) as server:
            worked = work(tmp_path, server.settings | settings, nodes=nodes)
        return worked, [request.body for request in server.requests]

    return converse


def test_a_whole_conversation(converse):
    usage = {
        "prompt_tokens": 200,
        "completion_tokens": 30,
        "prompt_tokens_details": {"cached_tokens": 80},
        "completion_tokens_details": {"reasoning_tokens": 20},
    }
    first = answer(run("say hello"), content="I look.", reasoning_content="Hm.", usage=usage)
    worked, (opening, second) = converse(first, FINISH, effort="low")
    assert (opening["model"], opening["reasoning_effort"]) == ("small", "low")
    assert [tool["function"]["name"] for tool in opening["tools"]] == ["exec", "reboot", "ask", "finish"]
    system, user, echo, result = second["messages"]
    assert "node1" in system["content"]
    assert user == {"role": "user", "content": "Do it."}
    assert echo == first.body["choices"][0]["message"]
    assert result == {"role": "tool", "tool_call_id": "id-exec", "content": "exit code: 0\nstdout:\nhello"}
    assert [(it.role, it.text) for it in worked.events("message")[1:]] == [("reasoning", "Hm."), ("agent", "I look.")]
    ending = worked.ending
    assert (ending.claimed_success, ending.summary, ending.model, ending.effort) == (True, "Done.", "small-0501", "low")
    assert ending.usage.tokens == Tokens(input=300, cached=80, output=40, reasoning=20)


def test_nothing_runs_after_finish(converse):
    worked, requests = converse(answer(run("say 1"), call("finish", {"success": False}), run("say 2")))
    assert [command.command for command in worked.commands] == ["say 1"]
    assert (worked.ending.claimed_success, len(requests)) == (False, 1)


@pytest.mark.parametrize(
    ("bad", "text"),
    [
        (call("exec", '{"node": "no'), "not a JSON object"),
        (call("exec", "[]"), "not a JSON object"),
        (call("exec", "[" * 100_000), "not a JSON object"),
        (call("exec", {"node": "node1"}), "command: Field required"),
        (call("shell", {}), "There is no tool 'shell'"),
        ({}, "There is no tool ''"),
    ],
    ids=["cut-off", "list", "deep", "incomplete", "unknown-tool", "empty"],
)
def test_a_malformed_call_goes_back_as_text(converse, bad, text):
    worked, requests = converse(answer(bad), FINISH)
    *_, echo, result = requests[1]["messages"]
    assert text in result["content"]
    assert result["tool_call_id"] == echo["tool_calls"][0]["id"]
    assert isinstance(json.loads(echo["tool_calls"][0]["function"]["arguments"]), dict)
    assert text in worked.events("message")[-1].text
    assert worked.ending.claimed_success


def test_the_dialects_of_other_servers_are_understood(converse):
    odd = {"function": {"name": "exec", "arguments": {"node": "node1", "command": "say \ud800"}}}
    usage = {"prompt_tokens": 5, "completion_tokens": 1, "total_tokens": 9, "prompt_tokens_details": None}
    worked, _ = converse(answer(odd, content=[{"type": "text", "text": "a\udc00"}], usage=usage), FINISH)
    assert (worked.commands[0].stdout, worked.events("message")[-1].text) == ("?", "a?")
    assert worked.events("usage")[0].tokens.output == 4
    assert worked.ending.claimed_success


@pytest.mark.parametrize(
    ("reply", "count"),
    [
        (answer(content="All done."), model.MOST_NUDGES + 1),
        (answer(), model.MOST_NUDGES + 1),
        (answer(call("shell", {})), model.MOST_INVALID_ANSWERS),
    ],
    ids=["prose", "silence", "invalid-calls"],
)
def test_a_useless_model_ends_without_claim_or_error(converse, reply, count):
    worked, requests = converse(reply)
    assert (worked.ending.claimed_success, worked.ending.error, len(requests)) == (None, None, count)


def test_a_valid_call_renews_the_patience_even_if_its_node_is_down(converse):
    node = ScriptedNode("node1")
    node.dead = True
    script = [answer(content="Well."), answer(run("say x"))] * (model.MOST_INVALID_ANSWERS + 1)
    worked, requests = converse(*script, FINISH, nodes=[node])
    assert requests[1]["messages"][-1] == {"role": "user", "content": model.NUDGE}
    assert worked.ending.claimed_success


@pytest.mark.parametrize(
    ("limit", "value", "count"), [("tokens", 250, 3), ("cost", 0.25, 3), ("commands", 2, 3)], ids=str
)
def test_a_limit_ends_the_loop(converse, limit, value, count):
    worked, requests = converse(answer(run("say x")), limits={limit: value}, prices={"small": PRICE})
    assert (worked.ending.stopped_by, len(requests), len(worked.commands)) == (limit, count, 2)


def test_the_price_of_the_servers_name_comes_first(converse):
    worked, _ = converse(FINISH, prices={"small": PRICE, "small-*": {"input": 2000, "output": 0}})
    assert worked.ending.usage.cost == 0.2


def test_a_cost_limit_needs_a_price_that_fits():
    settings = {"agent": "model", "model": "Small", "base_url": "http://127.0.0.1", "limits": {"cost": 1}}
    model.ModelAgent.check(AgentSettings(**settings, prices={"sm*": PRICE}))
    with pytest.raises(InputError, match="'Small'"):
        model.ModelAgent.check(AgentSettings(**settings, prices={"large": PRICE}))


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}], ids=["absent", "zero"])
def test_a_token_limit_needs_usage(converse, usage):
    worked, _ = converse(answer(run("say x"), usage=usage), limits={"tokens": 1000})
    assert "reports no usage" in worked.ending.error


def test_without_a_limit_usage_is_just_unknown(converse):
    worked, _ = converse(answer(call("finish", {"success": True}), usage=None))
    assert (worked.ending.claimed_success, worked.ending.usage) == (True, None)


@pytest.mark.parametrize("length", [10, 3000, 20_000])
def test_an_overflow_is_compacted(converse, length):
    taken = []

    def reply(body):
        if len(json.dumps(body["messages"])) > 4000:
            return OVERFLOW
        taken.append(body["messages"])
        return answer(run(f"say {'x' * length}")) if len(taken) <= 20 else FINISH

    worked, requests = converse(reply)
    assert (worked.ending.claimed_success, len(worked.commands)) == (True, 20)
    assert worked.ending.usage.compactions == len(requests) - len(taken) > 0
    for _, user, *turns in taken:
        assert user["content"].startswith("Do it.")
        assert [message["role"] for message in turns] == ["assistant", "tool"] * (len(turns) // 2)


def test_a_long_result_is_shortened_before_it_is_dropped(converse):
    _, requests = converse(answer(run("cat")), answer(run("say " + "x" * 9000)), OVERFLOW, FINISH)
    assert "left out" in requests[-1]["messages"][-1]["content"]


def test_an_overflow_that_never_ends_is_a_failure(converse):
    worked, requests = converse(answer(run("say " + "x" * 9000)), OVERFLOW)
    assert "The instruction alone overflows" in worked.ending.failure
    assert len(requests[-1]["messages"]) == 2


def test_the_plan_does_not_pay_for_the_library():
    program = f"import sys, {model.__name__}; print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
