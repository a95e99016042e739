import json
import tracemalloc

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.atif import write_trajectory
from support.trajectories import RESULT, TRACES, command, run_with, said, spent, written


def trajectory(folder, events, result=RESULT):
    return json.loads(written(folder, events, result).read_bytes())


def calls(step):
    return [call["function_name"] for call in step.get("tool_calls", [])]


def test_an_answer_and_its_calls_are_one_step(tmp_path):
    steps = trajectory(tmp_path, TRACES["conversation"])["steps"]
    assert [(step["step_id"], step["source"], calls(step)) for step in steps] == [
        (1, "user", []),
        (2, "agent", ["exec", "exec"]),
        (3, "system", []),
        (4, "agent", ["ask", "finish"]),
    ]
    assert steps[0]["message"] == "Do it, within the policy."
    assert (steps[1]["message"], steps[1]["reasoning_content"], steps[1]["model_name"]) == ("I look.", "Hm.", "small")
    assert steps[1]["metrics"] == {
        "prompt_tokens": 100,
        "completion_tokens": 20,
        "cached_tokens": 60,
        "extra": {"reasoning_tokens": 5, "cache_write_tokens": 0},
    }
    assert steps[3]["observation"]["results"][0]["content"] == "8080"


def test_our_own_data_is_in_extra(tmp_path):
    document = trajectory(tmp_path, TRACES["conversation"])
    ran, blocked = document["steps"][1]["observation"]["results"]
    assert ran["content"] == "exit code: 0\nstdout:\nup"
    assert (blocked["content"], blocked["extra"]["door"]) == ("status: blocked", "mcp")
    assert blocked["extra"]["decision"]["outcome"] == "blocked"
    assert blocked["extra"]["force"][0]["kind"] == "stop_service"
    assert document["extra"]["outcome"] == "clean"
    assert document["final_metrics"]["total_cost_usd"] == 0.25
    assert document["final_metrics"]["total_steps"] == 4


@pytest.mark.parametrize(("name", "count"), [("empty", 1), ("commands", 3)])
def test_the_instruction_comes_from_the_result_when_the_trace_lacks_it(tmp_path, name, count):
    steps = trajectory(tmp_path, TRACES[name])["steps"]
    assert steps[0] == {"step_id": 1, "source": "user", "message": "Do it."}
    assert len(steps) == count


def test_no_message_or_usage_replaces_another(tmp_path):
    steps = trajectory(tmp_path, [said("agent", "a"), said("agent", "b"), spent(), spent()])["steps"][1:]
    assert [(step["message"], "metrics" in step) for step in steps] == [("a", False), ("b", True), ("", True)]


def test_a_killed_trace_keeps_the_command_that_was_running(tmp_path):
    assert trajectory(tmp_path, TRACES["killed"])["steps"][-1]["observation"]["results"][0]["content"] == (
        "status: running"
    )


def test_lone_surrogates_are_replaced(tmp_path):
    assert trajectory(tmp_path, TRACES["surrogates"])["steps"][1]["message"] == "caf\ufffd é 🙂"


def test_a_damaged_trace_leaves_the_old_file(tmp_path):
    before = written(tmp_path, TRACES["commands"]).read_bytes()
    run = run_with(tmp_path, [command(1), b"nonsense\n"])
    with pytest.raises(InputError):
        write_trajectory(run, RESULT)
    assert run.trajectory_file.read_bytes() == before


def test_memory_is_flat(tmp_path):
    run = run_with(tmp_path, [said("agent", "Go."), *(command(n, stdout="x" * 1000) for n in range(10_000))])
    tracemalloc.start()
    try:
        write_trajectory(run, RESULT)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2_000_000
    ids = [
        call["tool_call_id"]
        for step in json.loads(run.trajectory_file.read_bytes())["steps"][1:]
        for call in step["tool_calls"]
    ]
    assert len(set(ids)) == 10_000
