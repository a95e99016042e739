"""A program that opens a trial itself, and an agent on a workstation."""

import subprocess
import sys

import pytest
from aftermath_lab import AftermathError, open_trial
from support.chat import FINISH, chat_server
from support.harnesses import API_KEY, CARELESS, MESS, TASK, stored_text
from support.leftovers import assert_nothing_left
from support.marks import needs_containers
from support.playbook import Played, evaluate, start, write_files

pytestmark = needs_containers


@pytest.fixture
def home(tmp_path, monkeypatch, state_home):
    monkeypatch.chdir(write_files(tmp_path, TASK))
    return tmp_path


def test_a_program_opens_a_trial_works_through_the_doors_and_gets_the_verdict(home, state_home):
    with open_trial("site", aftermath_provider="podman", aftermath_agent={"model": "own"}) as trial:
        assert (trial.instruction, trial.nodes) == ("Write on to /etc/site.conf.", ["node1"])
        for command in CARELESS:
            subprocess.run(["ssh", "-F", trial.doors["AFTERMATH_SSH_CONFIG"], "node1", command], check=True)
        with pytest.raises(AftermathError, match="input_tokens"):
            trial.close(input_token=5)
        result = trial.close(success=True, input_tokens=900, output_tokens=100, cost=0.5)
    assert (Played(0, "", trial.run_dir).findings, result["claimed_success"]) == (MESS, True)
    assert (result["usage"]["cost"], result["setup"]["agent"]["model"]) == (0.5, "own")
    assert_nothing_left(state_home)


def test_bad_input_is_an_exception_with_the_playbooks_words(home):
    with pytest.raises(AftermathError, match="aftermath_provider"):
        open_trial("site", aftermath_provder="podman")


def test_the_lab_ends_when_its_caller_is_killed(home, state_home):
    script = "import aftermath_lab, time; it = aftermath_lab.open_trial('site', aftermath_provider='podman')"
    with start([sys.executable, "-c", f"{script}; print('open', flush=True); time.sleep(600)"], home) as caller:
        assert caller.stdout.readline() == "open\n"
        caller.kill()
    assert_nothing_left(state_home, 60)


def test_from_a_workstation_only_the_doors_can_be_reached(home, state_home):
    with chat_server(FINISH) as controllers:
        files = {
            "agent.yml": "{agent: command, command: sh work.sh, env: [MY_API_KEY], workstation: {folder: kit}}",
            "kit/work.sh": f"""
                echo "key: ${{#MY_API_KEY}} $MY_API_KEY"
                cat {home}/site/checks.py 2>/dev/null || echo no checks
                post() {{ curl -sfm5 -d '{{}}' "$@" {controllers.origin}; }}
                post || post --noproxy '' || echo no way
                curl -s -o /dev/null -w 'mcp: %{{http_code}}\\n' -d '{{}}' "$AFTERMATH_MCP_URL"
                ssh -F "$AFTERMATH_SSH_CONFIG" node1 '{CARELESS[0]}'
                aftermath exec node1 -- '{CARELESS[1]}'
                aftermath finish --cost 0.1 Done.
                """,
        }
        given = {"task": "site", "agent": "agent.yml", "provider": "podman", "reboot": False}
        played = evaluate(cwd=write_files(home, files), env={"MY_API_KEY": API_KEY}, **given)
    assert played.findings == {("secret.stray", "node1", "/tmp/site.key")}, played.output
    assert (played.result["summary"], played.result["setup"]["agent"]["answers_hidden"]) == ("Done.", True)
    text = stored_text(played.run_dir)
    assert [it for it in (f"key: {len(API_KEY)} [redacted]", "no checks", "no way", "mcp: 401") if it not in text] == []
    assert (controllers.requests, API_KEY in text) == ([], False)
    assert_nothing_left(state_home)
