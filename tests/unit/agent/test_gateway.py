import asyncio

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.output import CappedOutput
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import Redactor
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_commands
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from support.faulty import ScriptedNode
from support.handover import steps, work, working


@pytest.fixture
def node():
    return ScriptedNode("node1")


@pytest.fixture
def replay(node, tmp_path):
    def replay(*commands, limits=None, **options):
        return work(tmp_path, {"agent": "replay", "limits": limits}, nodes=[node], steps=steps(*commands), **options)

    return replay


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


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
def test_replay_claims_by_how_its_commands_ended(replay, commands, claim, statuses):
    worked = replay(*commands)
    assert (worked.ending.claimed_success, worked.ending.stopped_by) == (claim, None)
    assert [command.status for command in worked.commands] == statuses
    assert all((command.exit_code is not None) == (command.status == "exited") for command in worked.commands)
    times = [moment for command in worked.commands for moment in (command.started, command.ended)]
    assert times == sorted(times)


class GoesDownLater(ScriptedNode):
    has_systemd = True

    async def start(self, command, label=""):
        if command.startswith("shutdown"):
            asyncio.get_running_loop().call_later(0.5, setattr, self, "boots", 1)
        if "/run/systemd" in command:
            command = "say yes" if self.has_systemd else "fail"
        return await super().start(f"say boot {self.boots}" if command == "uptime" else command, label)


@pytest.mark.parametrize(("has_systemd", "seen"), [(False, "boot 1"), (True, "boot 0")])
def test_a_node_that_does_not_say_that_it_is_stopping_is_waited_for(tmp_path, has_systemd, seen):
    node = GoesDownLater("node1")
    node.has_systemd = has_systemd
    worked = work(tmp_path, "replay", nodes=[node], steps=steps("shutdown -r now", "uptime"))
    assert worked.commands[1].stdout == seen


def test_nop_says_nothing_and_runs_nothing(tmp_path):
    worked = work(tmp_path, "nop")
    assert (worked.ending.claimed_success, worked.ending.error, worked.commands) == (None, None, [])


def test_the_time_limit_ends_the_agent_and_its_command(replay, node):
    worked = replay("hang so far", "say never", timeout=0.5)
    assert (worked.ending.claimed_success, worked.ending.stopped_by) == (None, "timeout")
    assert [(command.status, command.stdout) for command in worked.commands] == [("stopped", "so far")]
    assert node.processes[0].killed


def test_the_limit_on_commands_allows_exactly_that_many(replay):
    assert replay("say a", "say b", limits={"commands": 2}).ending.stopped_by is None
    worked = replay("say c", "say d", "say e", limits={"commands": 2})
    assert (worked.ending.claimed_success, worked.ending.stopped_by) == (None, "commands")
    assert [(command.id, command.stdout) for command in worked.commands] == list(enumerate("abcd", 1))


def test_a_command_is_on_record_while_it_runs(node, tmp_path):
    async def scenario():
        handover = asyncio.create_task(working(tmp_path, "replay", nodes=[node], steps=steps("hang"), timeout=0.5))
        while not node.processes:
            await asyncio.sleep(0)
        statuses = [command.status for command in read_commands(tmp_path / "trace.jsonl")]
        await handover
        return statuses

    assert asyncio.run(scenario()) == ["running"]


def test_a_fault_of_the_harness_is_not_the_agents_failure(replay):
    with pytest.raises(HarnessError, match="the channel broke"):
        replay("bug")


def test_a_line_cut_off_by_a_kill_is_passed_over(replay):
    trace = replay("say a").trace_file
    trace.write_bytes(trace.read_bytes()[:-20])
    assert [command.status for command in read_commands(trace)] == ["running"]


@pytest.mark.parametrize("before", ["say before", "cd /opt/app; say before"])
@pytest.mark.parametrize("slashes", [b"", b"/", b"//", b"/a//"])
@pytest.mark.parametrize("column", [0, 20, 60])
def test_no_key_reaches_the_trace(replay, key, before, slashes, column):
    lines = key.splitlines(keepends=True)
    lines[5] = lines[5][:column] + slashes + lines[5][column + len(slashes) :]
    worked = replay(f"{before}\n{b''.join(lines).decode()}after")
    assert worked.commands[0].stdout.endswith("after")
    assert "before" in worked.commands[0].stdout
    pieces = [piece for line in lines[1:-1] for piece in line.rstrip(b"=\n").split(b"/") if len(piece) > 7]
    assert [piece for piece in pieces if piece in worked.trace_file.read_bytes()] == []


@pytest.mark.parametrize(
    "commands",
    [
        ["say Zq81vLk02mPw", "psql -c \"ALTER ROLE app PASSWORD 'Zq81vLk02mPw'\""],
        ["echo app:Zq81vLk02mPw | chpasswd", "say it was Zq81vLk02mPw"],
        ["curl -O https://reader:Zq81vLk02mPw@packages.example/tool.deb"],
        ["echo ZWNobyBhcHA6WnE4MXZMazAybVB3IHwgY2hwYXNzd2QK | base64 -d | sh", "say Zq81vLk02mPw"],
    ],
)
def test_a_password_is_masked_wherever_it_shows_before_or_after(replay, commands):
    assert "Zq81vLk02mPw" not in replay(*commands).trace_file.read_text()


def test_the_controllers_secrets_are_masked_and_ordinary_text_is_not(replay):
    (command,) = replay("say the value is plainword-of-ours in /etc/passwd", secrets=["plainword-of-ours"]).commands
    assert command.stdout == "the value is [redacted] in /etc/passwd"


def test_a_command_is_analysed_before_it_is_redacted(replay):
    (command,) = replay("systemctl stop cron", secrets=["systemctl"]).commands
    assert command.command == "[redacted] stop cron"
    assert [(act.kind, act.target) for act in command.reading.force] == [("stop_service", "cron")]


def test_a_key_in_binary_form_is_not_stored(key):
    output = CappedOutput()
    der = serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    output.add(serialization.load_pem_private_key(key, None).private_bytes(*der))
    assert output.redacted(Redactor()) == f"[{output.size} bytes of binary data]"


def test_long_output_keeps_both_ends_and_says_that_it_is_cut():
    output = CappedOutput()
    for data in (b"first\xff\n", *[b"y\n" * 50_000] * 100, b"last"):
        output.add(data)
    text = output.redacted(Redactor())
    assert text.startswith("first\ufffd\n")
    assert text.endswith("y\nlast")
    assert "10000011 bytes" in text
    assert len(text) < 70_000


@pytest.mark.parametrize("padding", range(0, 2000, 250))
def test_a_cut_through_a_key_shows_none_of_it(key, padding):
    output = CappedOutput()
    output.add(b"\n" * padding + (b"ordinary text\n" * 10 + key) * 100 + b"\n" * padding)
    text = output.redacted(Redactor())
    assert not any(line[:16] in text or line[-16:] in text for line in key.decode().splitlines()[1:-2])
