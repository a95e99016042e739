"""The gateway and the replay agent, on real guests."""

import os

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_commands
from support.lab import running_lab, sh


@pytest.fixture(scope="module")
def lab():
    with running_lab() as lab:
        yield lab


@pytest.fixture
def replay(lab, tmp_path):
    def replay(*commands, timeout=600):
        trace = tmp_path / "trace.jsonl"
        settings = {"steps": [{"node": "node1", "run": command} for command in commands]}
        handover = lab.hand_over("replay", settings, instruction="", timeout=timeout, trace_file=trace)
        return handover, list(read_commands(trace))

    return replay


def test_the_harness_sends_bulk_bytes(lab):
    data = os.urandom(2_000_000)
    assert lab.run("node1", "cat", data).stdout == data


def test_each_step_gets_a_fresh_root_shell_and_no_stdin(replay):
    handover, (first, second) = replay("cd /tmp; A=1; cat; echo no >&2; exit 3", 'echo "$(id -u) $PWD ${A-unset}"')
    assert handover.claimed_success is False
    assert (first.exit_code, first.stderr) == (3, "no\n")
    assert (second.exit_code, second.stdout) == (0, "0 /root unset\n")


def test_the_time_limit_ends_the_command_but_no_earlier_background_job(replay, lab):
    handover, commands = replay("sleep 7001 &", "trap '' TERM HUP; timeout 7002 sleep 7002 | yes", timeout=10)
    assert (handover.claimed_success, handover.stopped_by) == (None, "timeout")
    assert [command.status for command in commands] == ["exited", "stopped"]
    assert len(commands[1].stdout) < 70_000
    assert sh(lab, "ps -o args= -C sleep,timeout,yes").splitlines() == ["sleep 7001"]


def test_the_step_after_a_reboot_runs_on_the_new_boot(replay):
    boot_id = "cat /proc/sys/kernel/random/boot_id"
    handover, (before, _, after) = replay(boot_id, "systemctl reboot", f"systemctl is-system-running; {boot_id}")
    assert handover.claimed_success is True
    assert after.stdout.split()[0] == "running"
    assert after.stdout.split()[1] != before.stdout.strip()
