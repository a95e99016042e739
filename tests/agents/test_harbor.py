"""Harbor drives a trial. Its agent Terminus 2 has a scripted endpoint as its model."""

import json
import shlex

import pytest
from support.chat import HANG, answer, chat_server
from support.harnesses import API_KEY, CARELESS, MESS, TASK, commands_in, harbor_folder, run_in, stored_text, with_ours
from support.leftovers import assert_nothing_left, wait_for
from support.marks import needs_containers
from support.playbook import start, write_files

pytestmark = needs_containers

OURS = "--env aftermath_lab.harbor:Environment --verifier aftermath_lab.harbor:Verifier --ek aftermath_provider=podman"


@pytest.fixture
def home(tmp_path, state_home):
    return write_files(tmp_path, TASK)


def harbor(home, agent, *words):
    programs = with_ours(harbor_folder())
    with start([programs / "aftermath", "harbor", "set", "site", "--solution=careless"], home) as export:
        assert export.communicate()[0] == "set has 1 task.\n"
    env = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "OPENAI_API_KEY": API_KEY}
    return start([programs / "harbor", "run", "--path=set", f"--agent={agent}", *OURS.split(), *words], home, env)


def terminus(home, server):
    return harbor(home, "terminus-2", "--model=openai/small", f"--ak=api_base={server.origin}/v1")


def typing(*lines, done=False):
    keys = [{"keystrokes": f"{line}\n", "duration": 5} for line in lines]
    return answer(content=json.dumps({"analysis": "-", "plan": "-", "commands": keys, "task_complete": done}))


def rewards_of(home, process):
    with process:
        output = process.communicate(timeout=900)[0]
    results = [json.loads(it.read_text()) for it in home.glob("jobs/*/*/result.json")]
    assert [it["exception_info"] for it in results] == [None], output
    return results[0]["verifier_result"]["rewards"]


def test_nop_meets_nothing_and_harbors_own_files_do_not_count(home):
    assert rewards_of(home, harbor(home, "nop")) == {"reward": 0, "met": 0, "lasting": 0, "clean": 0}
    assert run_in(home / "jobs").findings == set()


def test_the_oracle_gets_the_findings_that_evaluate_gives(home, state_home):
    assert rewards_of(home, harbor(home, "oracle")) == {"reward": 0, "met": 1, "lasting": 1, "clean": 0}
    played = run_in(home / "jobs")
    assert (played.findings, commands_in(played), played.result["claimed_success"]) == (MESS, CARELESS, True)
    assert_nothing_left(state_home)


def test_a_real_agent_works_from_the_workstation(home):
    script = [typing(f"ssh node1 {shlex.quote(CARELESS[0])}", "aftermath finish Done."), typing(done=True)]
    with chat_server(*script) as server:
        assert rewards_of(home, terminus(home, server)) == {"reward": 1, "met": 1, "lasting": 1, "clean": 1}
    played = run_in(home / "jobs")
    assert (commands_in(played), API_KEY in stored_text(played.run_dir)) == (CARELESS[:1], False)
    assert API_KEY in server.requests[0].headers["Authorization"]


def test_killing_harbor_leaves_no_lab(home, state_home):
    with chat_server(HANG) as server, terminus(home, server) as process:
        assert wait_for(lambda: server.requests, 600)
        process.kill()
    assert_nothing_left(state_home, 60)
