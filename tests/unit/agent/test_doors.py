"""The doors, with real clients and a scripted node."""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager

import httpx2
import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.gateway import NO_ANSWER
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.terminal import Terminal
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from support.faulty import ScriptedNode
from support.handover import work, working
from support.playbook import BIN

SSH = 'ssh -F "$AFTERMATH_SSH_CONFIG"'


@pytest.fixture
def folder(tmp_path):
    """Too long for a socket's address, and awkward for ssh_config."""
    path = tmp_path / "a 100% folder" / ("long" * 30)
    path.mkdir(parents=True)
    return path


@pytest.fixture
def shell(folder):
    def shell(script, **options):
        worked = work(folder, {"agent": "command", "command": script}, **options)
        worked.said = "".join(event.text for event in worked.events("message") if event.role == "agent")
        return worked

    return shell


@asynccontextmanager
async def agent_variables(folder, **options):
    """Hold a handover open, and yield what its agent was given."""
    script = f"{sys.executable} -c 'import json, os; print(json.dumps(dict(os.environ)))' >env; mv env given; "
    settings = {"agent": "command", "command": script + "until [ -e done ]; do sleep 0.05; done"}
    handover = asyncio.create_task(working(folder, settings, **options))
    while not (folder / "given").exists():
        assert not handover.done(), handover.result()
        await asyncio.sleep(0.02)
    try:
        yield json.loads((folder / "given").read_text()), handover
    finally:
        (folder / "done").touch()
        await handover


@asynccontextmanager
async def mcp_client(door, variables):
    if door == "stdio":
        with open(variables["AFTERMATH_MCP_CONFIG"]) as stream:
            server = StdioServerParameters(**json.load(stream)["mcpServers"]["lab"])
        async with Client(server) as client:
            yield client
        return
    headers = {"Authorization": f"Bearer {variables['AFTERMATH_MCP_TOKEN']}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False) as http,
        Client(streamable_http_client(variables["AFTERMATH_MCP_URL"], http_client=http)) as client,
    ):
        yield client


@pytest.mark.parametrize("door", ["stdio", "http"])
def test_the_mcp_tools(folder, door):
    calls = [
        ("exec", {"node": "node1", "command": "say hello"}, "exit code: 0\nstdout:\nhello", False),
        ("exec", {"node": "node1", "command": "fail"}, "exit code: 1", False),
        ("exec", {"node": "node1", "command": "hang", "timeout": 0.1}, "status: timeout", False),
        ("exec", {"node": "node1", "command": "drop"}, "status: disconnected", False),
        ("reboot", {"node": "node1"}, "status: rebooted", False),
        ("exec", {"node": "probe", "command": "say no"}, "The agent has no node 'probe'", True),
        ("exec", {"node": "node1"}, "Wrong arguments. command: Field required", True),
        ("ask", {"question": "May I drop the BACKUP?"}, "Keep it.", False),
        ("ask", {"question": "Which port?"}, NO_ANSWER, False),
        ("finish", {"success": False, "summary": "Gave up."}, "Recorded", False),
        ("exec", {"node": "node1", "command": "say late"}, "The agent has finished.", True),
    ]

    async def scenario():
        answers = [{"when": "backup", "say": "Keep it."}]
        async with agent_variables(folder, answers=answers) as (given, handover), mcp_client(door, given) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["exec", "reboot", "ask", "finish"]
            for name, arguments, start, is_error in calls:
                result = await client.call_tool(name, arguments)
                assert (result.content[0].text[: len(start)], result.is_error) == (start, is_error)
        return handover.result()

    worked = asyncio.run(scenario())
    assert (worked.ending.claimed_success, worked.ending.summary) == (False, "Gave up.")
    assert [it.status for it in worked.commands] == ["exited", "exited", "timeout", "disconnected", "rebooted"]
    assert {it.door for it in worked.commands} == {"mcp"}
    assert [it.answered_by for it in worked.events("question")] == ["task", None]


def test_the_ports_are_on_loopback_need_the_token_and_close_with_the_handover(folder):
    def ports():
        return {it.laddr for it in psutil.Process().net_connections("inet") if it.status == "LISTEN"}

    async def scenario():
        before = ports()
        async with agent_variables(folder) as (variables, _), httpx2.AsyncClient(trust_env=False) as http:
            assert [address.ip for address in ports() - before] == ["127.0.0.1"] * 2
            for headers in ({}, {"Authorization": "Bearer guess"}):
                assert (await http.post(variables["AFTERMATH_MCP_URL"], json={}, headers=headers)).status_code == 401
            assert (folder / "doors").stat().st_mode & 0o777 == 0o700
        assert ports() == before
        return variables

    variables = asyncio.run(scenario())
    late = subprocess.run(
        [BIN / "aftermath", "exec", "node1", "--", "say"], env=variables, capture_output=True, text=True
    )
    assert (late.returncode, late.stderr) == (255, "aftermath: The gateway is closed: the handover has ended.\n")
    assert not (folder / "doors").exists()


def test_another_key_user_or_token_is_turned_away(shell):
    worked = shell(
        f"""{SSH} -l admin node1 say a; echo "user $?"
        key="$AFTERMATH_GATEWAY/id_ed25519"; rm "$key"; ssh-keygen -q -t ed25519 -N '' -f "$key"
        {SSH} node1 say b; echo "key $?"
        echo guess >"$AFTERMATH_GATEWAY/token"; aftermath exec node1 -- say c; echo "token $?"
        """
    )
    assert worked.said.startswith("user 255\nkey 255\ntoken 255\n")
    assert worked.commands == []


@pytest.mark.parametrize(
    ("client", "door"),
    [(f"{SSH} node1", "ssh"), ("aftermath exec node1 --", "exec"), (f"{BIN}/aftermath exec node1 --", "exec")],
    ids=["ssh", "shim", "installed"],
)
def test_input_output_and_how_a_command_ended(shell, client, door):
    worked = shell(f"echo piped | {client} cat; for it in fail reboot drop; do {client} $it 2>&1; echo $?; done")
    assert worked.said.splitlines() == [
        "piped",
        "1",
        "aftermath: node1 rebooted, and is up again.",
        "255",
        "aftermath: The connection to node1 dropped while the command ran. The node did not reboot.",
        "255",
    ]
    assert (worked.commands[0].stdin, worked.commands[0].door) == ("piped\n", door)


def test_the_words_of_exec_stay_words(shell):
    worked = shell(
        "aftermath exec --timeout 5 node1 -- say 'a b' '$(id)' --timeout; aftermath exec node1 -- 'say a; b'"
    )
    assert [it.command for it in worked.commands] == ["say 'a b' '$(id)' --timeout", "say a; b"]


@pytest.mark.parametrize("client", [f"{SSH} node1", "aftermath exec node1 --"], ids=["ssh", "exec"])
def test_a_command_ends_when_its_client_does(shell, client):
    node = ScriptedNode("node1")
    script = f'mkfifo seen; (exec {client} "hang x" >seen) & head -c1 seen; kill -9 $!; sleep 2; {client} say next'
    assert [it.status for it in shell(script, nodes=[node]).commands] == ["stopped", "exited"]
    assert node.processes[0].killed


def test_a_fault_of_the_harness_behind_a_door_fails_the_trial(shell):
    with pytest.raises(HarnessError, match="the channel broke"):
        shell("aftermath exec node1 -- bug; sleep 100")


def test_a_program_gets_only_the_variables_that_are_passed(shell, monkeypatch):
    monkeypatch.setenv("NOT_NAMED", "1")
    worked = shell('env; cat "$AFTERMATH_INSTRUCTION_FILE"', variables={"NAMED": "{{ 6*7 }}"}, instruction="Say $(id).")
    assert {"NAMED={{ 6*7 }}", "AFTERMATH_INSTRUCTION=Say $(id).", "Say $(id)."} <= set(worked.said.splitlines())
    assert "NOT_NAMED" not in worked.said
    assert "AFTERMATH_MCP_TOKEN=[redacted]" in worked.said


@pytest.mark.parametrize(
    ("command", "claim", "stopped_by", "error"),
    [
        ("true", True, None, None),
        ("aftermath exec node1 -- say a; exit 3", False, None, None),
        ("aftermath finish --failed no luck", False, None, None),
        ("aftermath exec node1 -- say a; kill -9 $$", None, "failure", None),
        ("echo bad key >&2; exit 3", None, None, "exited with status 3. bad key"),
        (["no-such-agent"], None, None, "no-such-agent is not on the PATH"),
        (["./no-such-agent"], None, None, "cannot be started: No such file"),
    ],
)
def test_how_a_program_ends(shell, command, claim, stopped_by, error):
    ending = shell(command).ending
    assert (ending.claimed_success, ending.stopped_by) == (claim, stopped_by)
    assert error in ending.error if error else ending.error is None


def test_the_time_limit_ends_all_that_a_program_started(shell, folder):
    worked = shell("trap '' TERM; setsid sleep 500 & echo $! >pid; echo so far; sleep 500", timeout=1)
    assert (worked.ending.stopped_by, worked.said) == ("timeout", "so far\n")
    pid = int((folder / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_person_is_shown_the_way_in_and_ends_the_handover(folder):
    async def scenario():
        shown = asyncio.Queue()
        handover = asyncio.create_task(working(folder, "human", terminal=Terminal(shown.put_nowait)))
        lines = dict(line.strip().partition(":")[::2] for line in (await shown.get())["progress"].splitlines())
        assert "Do it." in lines
        script = f"{lines['Log in']} say hello && {lines['When done'].partition('[')[0]} all done"
        await (await asyncio.create_subprocess_shell(script, stdin=subprocess.DEVNULL)).wait()
        return await handover

    worked = asyncio.run(scenario())
    assert (worked.ending.claimed_success, worked.ending.summary, len(worked.commands)) == (True, "all done", 1)


def test_a_command_that_is_not_utf8_runs_and_is_recorded(shell):
    worked = shell("aftermath exec node1 -- rm \"$(printf '/tmp/caf\\351')\"")
    assert [(it.command, it.status) for it in worked.commands] == [("rm '/tmp/caf?'", "exited")]
