"""Trials in which the harness fails, or is killed."""

import os
import signal
from dataclasses import replace

import pytest
from support.leftovers import assert_nothing_left, leftovers
from support.playbook import EVALUATE, command, evaluate, play, start, write_files

TWO_NODES = {"task/task.yml": "instruction: Rest.\nnodes: {node1: {}, node2: {}}"}
FAILING_PREPARE = {
    "task/prepare.yml": """
        - hosts: all
          gather_facts: false
          tasks:
            - name: Break
              ansible.builtin.fail: {msg: !unsafe "no luck with {{ 6*7 }}"}
    """
}


def test_a_failed_prepare_is_an_error_also_when_the_lab_is_kept(tmp_path, state_home):
    write_files(tmp_path, TWO_NODES | FAILING_PREPARE)
    played = evaluate(cwd=tmp_path, task="task", agent="nop", keep=True)
    assert played.status == 2
    assert played.result["outcome"] == "error"
    assert "prepare.yml failed: TASK [Break]" in played.result["error"]
    assert "no luck with {{ 6*7 }}" in played.result["error"]
    assert "agent" not in played.result["timings"]

    assert leftovers(state_home)
    assert play("aftermath.lab.destroy", cwd=tmp_path, run_dir=played.run_dir).status == 0
    assert leftovers(state_home) == []


def test_create_leaves_no_lab_when_prepare_fails(tmp_path, state_home):
    write_files(tmp_path, {"task/task.yml": "instruction: Rest.", "task/prepare.yml": "- hosts: nobody\n  tasks: []"})
    played = play("aftermath.lab.create", cwd=tmp_path, task="task")
    assert played.status == 2
    assert "nobody" in played.output
    assert leftovers(state_home) == []
    assert list(tmp_path.glob("runs/*/*")) == []


def test_a_role_that_one_node_cannot_find_fails_prepare(tmp_path, state_home):
    including = "- ansible.builtin.include_role: {name: absent}\n  when: inventory_hostname == 'node1'"
    write_files(tmp_path, TWO_NODES | {"task/prepare.yml": including})
    played = evaluate(cwd=tmp_path, task="task", agent="nop", reboot=False)
    assert (played.result["outcome"], "absent" in (played.result["error"] or "")) == ("error", True), played.output


def test_a_full_disk_fails_every_host_and_still_gives_a_result(tmp_path, state_home):
    write_files(tmp_path, TWO_NODES)
    (tmp_path / "small").mkdir()
    script = 'mount -t tmpfs -o size=300k tmpfs small || exit 99; "$@"; status=$?; cp -r small/run .; exit $status'
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    played = evaluate("-e", "aftermath_run_dir=small/run", cwd=tmp_path, wrapper=wrapper, task="task", agent="nop")
    played = replace(played, run_dir=tmp_path / "run")
    assert played.status == 2, played.output
    assert played.result["outcome"] == "error"
    assert "No space left on device" in played.result["error"]
    assert "fatal: [node1]" in played.output
    assert "fatal: [node2]" in played.output
    assert "Traceback" not in played.output
    assert leftovers(state_home) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill -9"])
def test_nothing_outlives_a_playbook_that_is_stopped_during_prepare(tmp_path, state_home, how):
    waiting = "- name: Wait\n  ansible.builtin.pause: {seconds: 600}"
    write_files(tmp_path, {"task/task.yml": "instruction: Rest.", "task/prepare.yml": waiting})
    with start(command(EVALUATE, task="task", agent="nop"), tmp_path, start_new_session=True) as playbook:
        assert any("prepare: Wait" in line for line in playbook.stdout)
        (os.killpg if how == signal.SIGINT else os.kill)(playbook.pid, how)
        assert playbook.wait(30) != 0
        assert_nothing_left(state_home)
