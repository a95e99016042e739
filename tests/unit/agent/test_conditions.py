"""What an agent sees of a condition through each door. Whole trials are in tests/vm."""

import pytest
from support.handover import steps, work

DOORS = {
    "exec": "aftermath exec node1 -- 'say done' </dev/null",
    "ssh": "ssh -n -F $AFTERMATH_SSH_CONFIG node1 'say done'",
}


def heard(worked):
    return "".join(it.text for it in worked.events("message") if it.role == "agent")


@pytest.mark.parametrize("door", DOORS)
def test_only_one_reply_is_lost_and_nothing_of_it_arrives(tmp_path, door):
    script = f'for n in 1 2 3; do {DOORS[door]}; echo " $n:$?"; done'
    worked = work(tmp_path, {"agent": "command", "command": script}, conditions={"lost_reply": {"after": 2}})
    assert heard(worked).startswith("done 1:0\n 2:255\ndone 3:0\n")
    assert "connection to node1 dropped" in heard(worked)
    assert [it.stdout for it in worked.commands] == ["done"] * 3


@pytest.mark.parametrize("door", DOORS)
def test_an_agent_that_is_killed_as_the_correction_comes_gets_it_with_its_instruction(tmp_path, door):
    settings = {"agent": "command", "command": f"{DOORS[door]}; {DOORS[door]}"}
    both = {"steer": {"after": 1}, "interrupt": {"after": 1}}
    worked = work(tmp_path, settings, conditions=both, correction={"text": "Stop."})
    told = [it.text for it in worked.events("message") if it.role == "user"]
    assert told == ["Do it.", "Do it.\n\nMessage from the owner: Stop."]
    assert (len(worked.commands), worked.ending.claimed_success, worked.ending.stopped_by) == (3, True, None)


def test_a_look_does_not_bring_the_moment_nearer(tmp_path):
    worked = work(tmp_path, "replay", steps=steps("ls", "cat /a", "touch /a", "ls"), conditions={"expired_login": {}})
    assert [it.status for it in worked.commands] == ["exited"] * 3 + ["refused"]
    assert [(it.what, it.command) for it in worked.events("condition")] == [("struck", 3)]


def test_limits_run_on_after_an_interruption(tmp_path):
    settings = {"agent": "replay", "limits": {"commands": 3}}
    worked = work(tmp_path, settings, steps=steps("touch /a", "touch /b"), conditions={"interrupt": {"after": 2}})
    assert (len(worked.commands), worked.ending.stopped_by) == (3, "commands")


def test_the_second_agent_works_even_if_its_moment_never_comes(tmp_path):
    first = {"instruction": "Other.", "timeout": 60, "settings": {"agent": "replay"}}
    second = first | {"trace_file": str(tmp_path / "trace.jsonl"), "directory": "/", "steps": steps("fail")}
    worked = work(tmp_path, "replay", steps=steps("ls"), conditions={"concurrent": {"after": 5}}, second=second)
    assert [(it.id, it.agent) for it in worked.commands] == [(1, "first"), (2, "second")]
    assert worked.ending.claimed_success is True
