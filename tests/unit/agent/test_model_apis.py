"""The `model` agent in OpenAI's Responses API and Anthropic's Messages API."""

import json

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.agents.model import ModelAgent
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import AgentSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens
from support import vendors
from support.chat import FINISH, answer, chat_server, refusal, run
from support.handover import work

SAY, DONE = ("exec", {"node": "node1", "command": "say hello"}), ("finish", {"success": True, "summary": "Done."})
TURNS = {"responses": vendors.response, "messages": vendors.message}
each_api = pytest.mark.parametrize("api", TURNS)


@pytest.fixture
def converse(tmp_path):
    def converse(api, *script, **settings):
        with chat_server(*script) as server:
            given = server.settings | {"api": api, "api_key_env": "KEY", **settings}
            return work(tmp_path, given, variables={"KEY": "k-1"}), server.requests

    return converse


@each_api
def test_a_whole_conversation_with_reasoning_that_is_sent_back(converse, api):
    turn = TURNS[api]
    worked, (first, second) = converse(api, turn(SAY, text="I look.", thought="Hm, so."), turn(DONE), effort="high")
    ending = worked.ending
    assert (ending.claimed_success, ending.effort, ending.notes) == (True, "high", []), ending
    assert ending.usage.tokens == Tokens(input=2000, cached=800, cache_write=200, output=100, reasoning=40)
    assert [it.text for it in worked.events("message")[1:]] == ["Hm, so.", "I look."]
    assert (first.path, first.headers["X-Api-Key" if api == "messages" else "Authorization"][-3:]) == (
        f"/v1/{api}",
        "k-1",
    )
    assert (".os ,mH" in json.dumps(second.body), "stdout:\\nhello" in json.dumps(second.body)) == (True, True)


@each_api
@pytest.mark.parametrize(
    "odd", [{}, {"text": ""}, {"text": " \n"}, {"thought": "Hm."}], ids=["nothing", "empty", "blank", "only-a-thought"]
)
def test_an_answer_without_substance_does_not_spoil_the_next_request(converse, api, odd):
    ending = converse(api, TURNS[api](**odd), TURNS[api](DONE), effort="low")[0].ending
    assert ending.claimed_success, ending


@each_api
def test_the_conversation_is_still_valid_after_a_compaction(converse, api):
    turn, overflow = TURNS[api], refusal(400, "prompt is too long: 210000 tokens > 200000 maximum")
    script = [*[turn(SAY, thought="Hm.")] * 4, overflow, turn(DONE)]
    worked, requests = converse(api, *script, effort="low")
    assert worked.ending.claimed_success, worked.ending
    assert len(json.dumps(requests[-1].body)) < len(json.dumps(requests[-2].body))


def test_what_was_said_before_is_marked_for_the_cache(converse):
    _, requests = converse("messages", *[vendors.message(SAY)] * 5, vendors.message(DONE))
    body = requests[-1].body
    assert all("cache_control" in it for it in (body["system"][-1], body["messages"][-1]["content"][-1]))
    assert len(requests) == 6


def test_nothing_is_stored_at_openai_and_one_conversation_has_one_cache_key(converse):
    _, requests = converse("responses", vendors.response(SAY, thought="Hm."), vendors.response(DONE))
    ((store, key),) = {(it.body["store"], it.body["prompt_cache_key"]) for it in requests}
    assert (store, bool(key), len(requests)) == (False, True, 2)


@each_api
def test_the_stand_in_refuses_what_the_vendor_has_no_word_for(converse, api):
    assert "status 400" in converse(api, TURNS[api](DONE), effort="furious")[0].ending.error


@pytest.mark.parametrize(
    ("api", "last", "applied"),
    [
        ("chat", FINISH, None),
        ("messages", vendors.message(DONE), None),
        ("responses", vendors.response(DONE, effort="low"), "low"),
    ],
)
def test_an_effort_that_was_passed_over_is_not_recorded(converse, api, last, applied):
    ending = converse(api, last, effort="high")[0].ending
    assert (ending.effort, len(ending.notes)) == (applied, 1)
    assert "The effort high was asked for" in ending.notes[0]


def test_deepseek_gets_its_empty_reasoning_back(converse):
    _, (_, second) = converse("chat", answer(run("say x"), reasoning_content=""), FINISH)
    assert second.body["messages"][2]["reasoning_content"] == ""


@pytest.mark.parametrize(
    ("host", "api"), [("api.openai.com", "responses"), ("api.anthropic.com", "messages"), ("llm.example", "chat")]
)
def test_a_vendor_is_spoken_to_in_its_own_api(host, api):
    assert AgentSettings(agent="model", model="m", base_url=f"https://{host}/v1").chosen_api == api


def test_an_effort_that_anthropic_would_ignore_is_refused():
    given = {"model": "m", "base_url": "https://api.anthropic.com/v1", "api": "chat", "effort": "high"}
    with pytest.raises(InputError, match="ignores 'effort'"):
        ModelAgent.check(AgentSettings(agent="model", **given))
