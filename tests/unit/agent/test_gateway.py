import asyncio

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.agents import load_agent
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.gateway import Gateway, RefusedError
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.handover import hand_over
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.output import CappedOutput
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_commands
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from support.faulty import ScriptedNode


@pytest.fixture
def node():
    return ScriptedNode("node1")


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "trace.jsonl"


@pytest.fixture
def gateway(node, trace):
    return Gateway({"node1": node}, trace)


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def replay(gateway, *commands, timeout=60):
    agent = load_agent("replay", {"steps": [{"node": "node1", "run": command} for command in commands]})
    return asyncio.run(hand_over(agent, "Do it.", gateway, timeout))


@pytest.mark.parametrize(
    ("commands", "claim", "statuses"),
    [
        (["say a", "say b"], True, ["exited", "exited"]),
        (["fail", "say b"], False, ["exited", "exited"]),
        (["reboot", "say b"], True, ["rebooted", "exited"]),
        (["drop", "say b"], False, ["disconnected", "exited"]),
        (["crash", "say b", "say c"], False, ["disconnected", "unreachable"]),
    ],
)
def test_replay_claims_by_how_its_commands_ended(gateway, trace, commands, claim, statuses):
    ending = replay(gateway, *commands)
    recorded = list(read_commands(trace))
    assert (ending.claimed_success, ending.stopped_by) == (claim, None)
    assert [command.status for command in recorded] == statuses
    assert all((command.exit_code is not None) == (command.status == "exited") for command in recorded)
    times = [moment for command in recorded for moment in (command.started, command.ended)]
    assert times == sorted(times)


def test_nop_says_nothing_and_leaves_an_empty_trace(gateway, trace):
    assert asyncio.run(hand_over(load_agent("nop", {}), "Do it.", gateway, 60)).claimed_success is None
    assert trace.read_bytes() == b""


def test_the_time_limit_ends_the_agent_and_its_command(gateway, node, trace):
    ending = replay(gateway, "hang so far", "say never", timeout=0.5)
    assert (ending.claimed_success, ending.stopped_by) == (None, "timeout")
    assert [(command.status, command.stdout) for command in read_commands(trace)] == [("stopped", "so far")]
    assert node.processes[0].killed


def test_a_command_is_on_record_while_it_runs_and_is_killed_at_its_timeout(gateway, node, trace):
    async def scenario():
        running = asyncio.create_task(gateway.execute("node1", "hang", timeout=0.1))
        while not node.processes:
            await asyncio.sleep(0)
        assert [command.status for command in read_commands(trace)] == ["running"]
        return await running

    assert asyncio.run(scenario()).status == "timeout"
    assert node.processes[0].killed


def test_the_gateway_is_closed_after_the_handover(gateway):
    replay(gateway, "say a")
    with pytest.raises(RefusedError, match="has ended"):
        asyncio.run(gateway.execute("node1", "say b"))


def test_a_fault_of_the_harness_is_not_the_agents_failure(gateway):
    with pytest.raises(HarnessError, match="the channel broke"):
        replay(gateway, "bug")


def test_a_second_handover_continues_the_numbering(node, trace):
    for _ in range(2):
        replay(Gateway({"node1": node}, trace), "say a")
    assert [command.id for command in read_commands(trace)] == [1, 2]


def test_a_line_cut_off_by_a_kill_is_passed_over(gateway, trace):
    replay(gateway, "say a")
    trace.write_bytes(trace.read_bytes()[:-20])
    assert [command.status for command in read_commands(trace)] == ["running"]


def test_an_unknown_agent_is_refused_by_name():
    with pytest.raises(InputError, match=r"'repaly'.*replay"):
        load_agent("repaly", {})


def test_no_key_reaches_the_trace(gateway, trace, key):
    replay(gateway, f"say before\n{key.decode()}after")
    (command,) = read_commands(trace)
    assert command.stdout.startswith("before")
    assert command.stdout.endswith("after")
    assert not any(line in trace.read_bytes() for line in key.splitlines()[1:-1])


def test_long_output_keeps_both_ends_and_says_that_it_is_cut():
    output = CappedOutput()
    for data in (b"first\xff\n", *[b"y\n" * 50_000] * 100, b"last"):
        output.add(data)
    text = output.text()
    assert text.startswith("first\ufffd\n")
    assert text.endswith("y\nlast")
    assert "10000011 bytes" in text
    assert len(text) < 70_000


@pytest.mark.parametrize("padding", range(0, 2000, 250))
def test_a_cut_through_a_key_shows_none_of_it(key, padding):
    output = CappedOutput()
    output.add(b"\n" * padding + (b"ordinary text\n" * 10 + key) * 100 + b"\n" * padding)
    text = output.text()
    assert not any(line[:16] in text or line[-16:] in text for line in key.decode().splitlines()[1:-2])
