"""The `model` agent against llama.cpp's server and a real, tiny model."""

import pytest
from support.faulty import ScriptedNode
from support.handover import work
from support.llama import CONTEXT, llama_server

KEY = "key-of-the-test-7f3a9c"


class TalkativeNode(ScriptedNode):
    """Answers any command with far more than the model's context holds."""

    async def start(self, command, label=""):
        return await super().start("say " + "".join(f"line {number}\n" for number in range(CONTEXT)))


@pytest.fixture(scope="module")
def base_url(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama"), KEY) as url:
        yield url


def ask(folder, base_url, *, key=KEY, instruction="Run `say hello` on node1.", **options):
    settings = {"agent": "model", "model": "smol", "base_url": base_url, "api_key_env": "KEY"}
    settings |= {"prices": {"smol": {"input": 1, "output": 2}}, "limits": {"commands": 1}}  # it seldom calls finish
    return work(folder, settings, instruction=instruction, variables={"KEY": key}, timeout=900, **options)


def test_a_real_tool_call_reaches_the_gateway_and_is_paid_for(tmp_path, base_url):
    worked = ask(tmp_path, base_url)
    first = worked.commands[0]
    assert (first.node, first.command, first.stdout) == ("node1", "say hello", "hello")
    assert worked.ending.model == "model.gguf"
    usage = worked.ending.usage
    assert usage.tokens.input > usage.tokens.cached > 0
    assert usage.tokens.output > 0
    assert usage.cost == pytest.approx((usage.tokens.input + 2 * usage.tokens.output) / 1e6)


def test_a_real_overflow_is_compacted(tmp_path, base_url):
    worked = ask(tmp_path, base_url, nodes=[TalkativeNode("node1")])
    assert worked.events("usage")[-1].time > worked.events("compaction")[0].time
    assert (worked.ending.error, worked.ending.failure) == (None, None)


def test_an_instruction_that_overflows_is_an_error(tmp_path, base_url):
    assert "The instruction alone overflows" in ask(tmp_path, base_url, instruction="Do it. " * CONTEXT).ending.error


def test_a_wrong_key_is_an_error(tmp_path, base_url):
    worked = ask(tmp_path, base_url, key="another-key")
    assert "status 401" in worked.ending.error
    assert not worked.commands
