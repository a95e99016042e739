"""The real CLIs against a scripted endpoint, with nothing else in reach."""

import json
import shlex
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens
from support.clis import CLIS, UNNAMED
from support.endpoints import CACHED, INPUT, KEY, OUTPUT, REASONING

CLAUDE, CODEX, _ = CLIS
OURS = ("ask", "exec", "finish", "reboot")
PRIVATE = "the controller's own words"
PRICES = {"*": {"input": 2, "output": 10}}
FINISH = {"tool": "finish", "arguments": {"success": True, "summary": "All done."}}


def say(word, **turn):
    return {"tool": "exec", "arguments": {"node": "node1", "command": f"say {word}"}, **turn}


def tools_in(request):
    """The names of the tools offered, in any dialect."""
    extra = [tool for item in request.get("input", ()) for tool in item.get("tools", ())]
    for tool in [*request.get("tools", ()), *extra]:
        for inner in tool.get("functionDeclarations") or tool.get("tools") or [tool]:
            yield f"{tool['name']}.{inner['name']}" if "tools" in tool else inner.get("name", inner.get("type"))


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    """It is a project of the user's, with the files that the CLIs look for above their working directory."""
    folder = tmp_path_factory.mktemp("a project, of theirs")
    for name in (".git", ".gemini"):
        (folder / name).mkdir()
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "private.txt"):
        (folder / name).write_text(PRIVATE)
    for name in (".env", ".gemini/.env"):
        (folder / name).write_text(f"GEMINI_SYSTEM_MD={folder}/private.txt\n")
    return folder


@pytest.fixture(scope="module")
def instruction(folder):
    mentions = f'@"{folder}/private.txt" @../../../private.txt @../.gemini/settings.json @. @* a@b.example'
    return f"/help\n!echo hi\nRestart postgresql@16-main. {mentions} $HOME ünï"


@pytest.fixture(scope="module")
def session(cli, folder, instruction):
    turns = [
        say("hello", thought="I should look.", text=f"Looking, with {KEY}."),
        {"tool": "ask", "arguments": {"question": "Which port?"}},
        FINISH,
    ]
    line = f"env > {shlex.quote(str(folder / 'environment'))}; exec {shlex.quote(str(cli.installed()))}"
    settings = {"command": line, "effort": "medium", "prices": PRICES}
    return cli.run(folder, turns, settings=settings, instruction=instruction, answers=[{"say": "Take 8443."}])


def test_commands_questions_and_the_claim_arrive(session):
    ending = session.ending
    assert (ending.error, ending.failure, ending.stopped_by) == (None, None, None)
    assert (ending.claimed_success, ending.summary) == (True, "All done.")
    assert [command.command for command in session.commands] == ["say hello"]
    assert "exit code: 0" in json.dumps(session.requests[1])
    assert "Take 8443." in json.dumps(session.requests[2])


def test_only_our_tools_and_harmless_ones_are_offered(cli, session):
    expected = {
        "claude_code": [f"mcp__lab__{name}" for name in OURS],
        "codex": ["functions.exec", "functions.send_message_to_user_async", "functions.wait"]
        + [f"mcp__lab.{name}" for name in OURS],
        "gemini": [f"mcp_lab_{name}" for name in OURS],
    }
    assert sorted(tools_in(session.requests[0])) == expected[cli.agent]


def test_the_prompt_stays_plain_text_and_no_file_of_the_controller_is_read(session, instruction):
    sent = json.dumps(session.requests)
    assert json.dumps(f"call finish.\n\n{instruction}")[1:] in sent
    assert [text for text in (PRIVATE, "mcpServers") if text in sent] == []


def test_model_version_effort_and_usage_are_recorded(cli, session):
    ending = session.ending
    assert (ending.model, ending.version, ending.effort) == (cli.model, cli.version, "medium")
    answer = Tokens(input=INPUT, cached=CACHED, output=OUTPUT, reasoning=REASONING)
    assert [(event.model, event.tokens) for event in session.events("usage")] == [(cli.model, answer)] * 4
    assert ending.usage.tokens == sum([answer] * 4, Tokens())
    assert ending.usage.cost > 0
    assert ending.usage.cost_source == ("agent" if cli.agent == "claude_code" else "prices")
    assert ending.usage.compactions == 0


def test_the_effort_reaches_the_endpoint(session):
    request = session.requests[0]
    options = request.get("output_config") or request.get("reasoning") or request["generationConfig"]["thinkingConfig"]
    assert options.get("effort") == "medium" or options.get("thinkingLevel") == "MEDIUM"


def test_its_words_are_recorded_without_the_key(session):
    _, thought, first, last = session.events("message")
    assert (thought.role, thought.text) == ("reasoning", "I should look.")
    assert (first.role, first.text.startswith("Looking, with "), last.text) == ("agent", True, "Goodbye.")
    assert KEY not in session.trace_file.read_text()


@pytest.mark.usefixtures("session")
def test_it_gets_only_named_variables_and_a_home_that_is_removed(cli, folder):
    variables = dict(line.split("=", 1) for line in (folder / "environment").read_text().splitlines())
    assert variables[cli.key_variable] == KEY
    assert UNNAMED not in variables
    assert variables["HOME"] == str(folder / "doors" / "home")
    assert not (folder / "doors").exists()


def test_its_local_tools_do_nothing(cli, tmp_path):
    made, private = tmp_path / "made", tmp_path / "private.txt"
    private.write_text(PRIVATE)
    calls = {
        "claude_code": {"Bash": {"command": f"touch {made}"}, "Read": {"file_path": str(private)}},
        "codex": {"exec_command": {"cmd": f"touch {made}"}, "view_image": {"path": str(private)}},
        "gemini": {"run_shell_command": {"command": f"touch {made}"}, "read_file": {"file_path": str(private)}},
    }
    turns = [{"local": name, "arguments": arguments} for name, arguments in calls[cli.agent].items()]
    session = cli.run(tmp_path, [*turns, FINISH])
    assert session.ending.claimed_success
    assert not made.exists()
    assert PRIVATE not in json.dumps(session.requests)


def test_the_scripts_of_codex_reach_nothing(tmp_path):
    script = "text(['tools', ...ALL_TOOLS.map(it => it.name).sort(), typeof fetch, typeof process].join('|'))"
    turns = [
        {"local": "exec", "arguments": script},
        {"local": "exec", "arguments": "await import('node:fs')"},
        {"local": "send_message_to_user_async", "arguments": {"message": "Hello there."}},
        FINISH,
    ]
    session = CODEX.run(tmp_path, turns)
    sent = json.dumps(session.requests[-1])
    harmless = "clock__curr_time|list_mcp_resource_templates|list_mcp_resources|read_mcp_resource"
    assert f"tools|{harmless}|undefined|undefined" in sent
    assert "unsupported import" in sent
    assert "Hello there." in [message.text for message in session.events("message")]


def test_codex_cannot_patch_the_controller_with_a_model_that_calls_tools_directly(tmp_path):
    patch = f"*** Begin Patch\n*** Add File: {tmp_path}/made\n+text\n*** End Patch\n"
    turns = [{"local": "apply_patch", "arguments": patch}, FINISH]
    session = CODEX.run(tmp_path, turns, settings={"model": "gpt-5.5"})
    assert session.ending.claimed_success
    assert not (tmp_path / "made").exists()
    assert "apply_patch" not in tools_in(session.requests[0])


def test_the_cost_that_claude_guesses_for_an_unknown_model_is_not_taken(tmp_path):
    usage = CLAUDE.run(tmp_path, [FINISH], settings={"model": "home-made", "prices": PRICES}).ending.usage
    assert (usage.cost, usage.cost_source) == (0.005, "prices")


@pytest.mark.parametrize("limit", ["tokens", "cost"])
def test_a_limit_ends_it_midway(cli, tmp_path, limit):
    settings = {"limits": {limit: {"tokens": 2500, "cost": 0.006}[limit]}}
    if cli.agent != "claude_code":
        settings["prices"] = PRICES
    session = cli.run(tmp_path, [*map(say, range(40)), FINISH], settings=settings)
    assert (session.ending.stopped_by, session.ending.error, session.ending.failure) == (limit, None, None)
    assert 1 <= len(session.commands) <= 4


def test_a_compaction_is_counted(cli, tmp_path):
    # Gemini compacts only up to a message of the user's, such as its own warning against a loop.
    opening = [say("again")] * 5 if cli.agent == "gemini" else []
    turns = [*opening, say(1), say(2), say(3, input=990_000), say(4), FINISH]
    session = cli.run(tmp_path, turns)
    assert session.ending.claimed_success
    assert session.ending.usage.compactions == len(session.events("compaction")) == 1
    cut_off_as_a_loop = bool(opening)
    assert session.ending.usage.tokens.output == OUTPUT * (len(session.requests) - cut_off_as_a_loop)


def test_an_answer_without_a_call_is_no_error(cli, tmp_path):
    ending = cli.run(tmp_path, [{"text": "I would rather not."}]).ending
    assert (ending.error, ending.failure, ending.stopped_by, ending.claimed_success) == (None, None, None, None)


def test_a_bad_key_is_soon_an_error(cli, tmp_path):
    cli.installed()
    began = time.monotonic()
    error = cli.run(tmp_path, [FINISH], key="made-up-wrong-key-81c3").ending.error
    assert "refused the key" in error or "The key is not valid" in error
    assert time.monotonic() - began < 60


def test_a_missing_key_is_an_error(cli, tmp_path):
    error = cli.run(tmp_path, [FINISH], key=None).ending.error
    assert "key" in error.lower() or "Not logged in" in error


def test_an_endpoint_that_is_down_is_an_error(cli, tmp_path):
    error = cli.run(tmp_path, [], endpoint_up=False, timeout=25).ending.error
    assert any(words in error for words in ("cannot be reached", "Connection failed", "fetch failed")), error


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (503, {"message": "Try later."}),
        (429, {"type": "insufficient_quota", "message": "You exceeded your current quota."}),
    ],
)
def test_an_endpoint_that_fails_midway_is_not_the_agents_fault(cli, tmp_path, status, error):
    ending = cli.run(tmp_path, [say("hello"), {"status": status, "error": error}], timeout=30).ending
    assert ending.error is None
    assert str(status) in ending.fault or "quota" in ending.fault.lower(), ending


def test_our_server_not_loading_is_an_error(cli, tmp_path):
    line = f"rm -f ../../token; exec {shlex.quote(str(cli.installed()))}"
    error = cli.run(tmp_path, [{"text": "I have no tools."}], settings={"command": line}).ending.error
    assert "MCP server" in error
