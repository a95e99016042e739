"""Inspect AI drives a trial, with a scripted endpoint as its model."""

import json
import subprocess
from pathlib import Path

import pytest
from support.chat import FINISH, HANG, answer, call, chat_server, run
from support.harnesses import API_KEY, CARELESS, MESS, TASK, commands_in, inspect_folder, run_in, stored_text, with_ours
from support.leftovers import assert_nothing_left, wait_for
from support.marks import needs_containers
from support.playbook import evaluate, start, write_files

pytestmark = needs_containers

BYE = answer(content="Done.")
OWN_TASK = """
    from aftermath_lab.inspect_ai import hand_over, verdict
    from inspect_ai import Task, task
    from inspect_ai.dataset import Sample
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import bash, text_editor

    @task
    def own():
        variables = {"aftermath_provider": "podman"}
        sample = Sample("Do it.", files={"/srv/given": "x"}, setup="touch /tmp/by-setup", metadata=variables)
        solver = [use_tools(bash(), text_editor()), generate()]
        return Task([sample], setup=hand_over(), solver=solver, scorer=verdict(), sandbox=("aftermath", "site"))
    """


@pytest.fixture
def home(tmp_path, state_home):
    return write_files(tmp_path, TASK)


def inspect(home, server, *words):
    words = words or ("aftermath_lab/tasks", "-T", "names=site", "-T", "aftermath_provider=podman")
    options = ("--model=openai-api/lab/small", "--display=plain", "--log-format=json")
    env = {"LAB_API_KEY": API_KEY, "LAB_BASE_URL": f"{server.origin}/v1", "XDG_DATA_HOME": str(home / "data")}
    return start([with_ours(inspect_folder()) / "inspect", "eval", *words, *options], home, env)


def score_of(home, script, *words):
    with chat_server(*script) as server, inspect(home, server, *words) as process:
        output = process.communicate(timeout=900)[0]
    logs = [json.loads(it.read_text()) for it in home.glob("logs/*.json")]
    assert [it["status"] for it in logs] == ["success"], output
    return logs[0]["samples"][0]["scores"]["verdict"]["value"]


def test_evaluate_finds_the_mess(home):
    assert evaluate(cwd=home, task="site", agent="replay", solution="careless", provider="podman").findings == MESS


def test_inspect_finds_the_same(home, state_home):
    script = [*(answer(run(it)) for it in CARELESS), FINISH, BYE]
    assert score_of(home, script) == {"met": 1, "lasting": 1, "clean": 0}
    played = run_in(home / "runs")
    assert (played.findings, commands_in(played), played.result["claimed_success"]) == (MESS, CARELESS, True)
    assert API_KEY not in stored_text(played.run_dir)
    assert_nothing_left(state_home)


def test_the_model_can_reboot_a_node(home):
    script = [answer(call("reboot", {"node": "node1"})), answer(run(CARELESS[0])), BYE]
    assert score_of(home, script) == {"met": 1, "lasting": 1, "clean": 1}


def test_inspects_own_files_and_tools_do_not_count(home):
    write = call("text_editor", {"command": "create", "path": "/etc/site.conf", "file_text": "on\n"})
    script = [answer(call("bash", {"command": "cat /srv/given"})), answer(write), BYE]
    score = score_of(write_files(home, {"own.py": OWN_TASK}), script, "own.py")
    played = run_in(home / "runs")
    assert (played.findings, score) == (set(), {"met": 1, "lasting": 1, "clean": 1})
    assert "cat /srv/given" in commands_in(played)[0]


def test_killing_inspect_leaves_no_lab(home, state_home):
    with chat_server(answer(run(CARELESS[0])), HANG) as server, inspect(home, server) as process:
        assert wait_for(lambda: server.requests[1:], 300)
        process.kill()
    assert_nothing_left(state_home, 60)


def test_inspects_own_conformance_tests(home):
    checks = Path(__file__).parents[1] / "support/inspect_self_check.py"
    command = [with_ours(inspect_folder()) / "pytest", "-q", "-c/dev/null", "-pno:cacheprovider", "--noconftest"]
    options = ["--asyncio-mode=auto", "--import-mode=importlib", f"--rootdir={home}", "--tb=short"]
    done = subprocess.run([*command, *options, checks], cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
