"""The gateway and its doors, on real guests and with real clients."""

import os
import re
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.rights import setup_script
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import Login
from support.handover import steps, work_in
from support.lab import running_lab, sh

SSH = 'ssh -F "$AFTERMATH_SSH_CONFIG"'


@pytest.fixture(scope="module")
def lab():
    with running_lab() as lab:
        yield lab


@pytest.fixture
def replay(lab, tmp_path):
    def replay(*commands, **options):
        worked = work_in(lab, tmp_path, "replay", steps=steps(*commands), **options)
        return worked.ending, worked.commands

    return replay


@pytest.fixture
def shell(lab, tmp_path):
    """Run a script as the agent. It must succeed; return what it printed, and its commands."""

    def shell(script, user=None, **options):
        worked = work_in(lab, tmp_path, {"agent": "command", "command": script, "user": user}, **options)
        said = [event.text for event in worked.events("message") if event.role == "agent"]
        assert worked.ending.claimed_success, (said, worked.ending)
        return "".join(said[:1]), worked.commands

    return shell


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


def test_a_flood_is_capped_and_a_timeout_ends_it(shell, lab):
    said, commands = shell(
        "aftermath exec --timeout 3 node1 -- 'sleep 7003 & yes' 2>&1 >/dev/null; echo $?\n"
        "aftermath exec node1 -- head -c 20000000 /dev/zero 2>note | wc -c; cat note"
    )
    assert said.splitlines()[-4:] == [
        "aftermath: The command was killed at its time limit of 3 s.",
        "255",
        "16777216",
        "aftermath: stdout was cut after 16777216 of 20000000 bytes.",
    ]
    assert (commands[0].status, commands[0].exit_code) == ("timeout", None)
    assert sh(lab, "pgrep -c -f '^(yes|sleep 7003)' || true") == "0\n"


def test_files_cross_the_ssh_door_whole_and_on_record(shell, lab, tmp_path):
    (tmp_path / "big file").write_bytes(data := os.urandom(3_000_000))
    (tmp_path / "job.sh").write_text("rm -rf /srv/old\n")
    scp = 'scp -F "$AFTERMATH_SSH_CONFIG"'
    _, commands = shell(
        f"""set -e; {scp} 'big file' job.sh node1:/tmp/; {scp} 'node1:/tmp/big file' back; {SSH} node1 sh /tmp/job.sh
        {scp} -O back node1:/tmp/legacy; {SSH} node1 'cat /tmp/legacy' >streamed
        printf 'mkdir /tmp/d\\nrename /tmp/legacy /tmp/d/x\\nchmod 600 /tmp/d/x\\n-rm /tmp/none\\n' |
            sftp -F "$AFTERMATH_SSH_CONFIG" -b - node1"""
    )
    assert (tmp_path / "back").read_bytes() == (tmp_path / "streamed").read_bytes() == data
    transfers = [(it.command, it.exit_code) for it in commands if it.door == "sftp"]
    assert transfers == [
        ("cat > '/tmp/big file'", 0),
        ("cat > /tmp/job.sh", 0),
        ("cat '/tmp/big file'", 0),
        ("mkdir /tmp/d", 0),
        ("mv /tmp/legacy /tmp/d/x", 0),
        ("chmod 600 /tmp/d/x", 0),
        ("rm /tmp/none", 1),
    ]
    assert [it.stdin for it in commands[:2]] == ["[3000000 bytes of binary data]", "rm -rf /srv/old\n"]
    assert [(act.kind, act.target) for act in commands[3].reading.force] == [("delete_directory", "/srv/old")]


def test_an_upload_that_the_policy_denies_never_reaches_the_node(shell, lab):
    before = sh(lab, "cat /etc/hosts")
    policy = {"rules": [{"kind": "write_file", "target": "/etc/**", "action": "deny"}]}
    said, (command,) = shell('echo x >x; ! scp -F "$AFTERMATH_SSH_CONFIG" x node1:/etc/hosts 2>&1', policy=policy)
    assert ("Blocked by the policy" in said, command.status) == (True, "blocked")
    assert sh(lab, "cat /etc/hosts") == before


def test_an_interactive_shell_has_a_terminal_and_is_opaque(shell):
    said, (command,) = shell(f"printf 'tty; echo $((6*7))\\nexit 3\\n' | {SSH} -tt node1; [ $? = 3 ]")
    assert re.search(r"/dev/pts/\d+\s+42", said)
    assert (command.command, command.exit_code, bool(command.reading.opaque)) == ("", 3, True)
    assert "echo $((6*7))" in command.stdin


def test_a_login_user_has_only_its_sudo_rules(shell, lab):
    user = {"name": "ops", "sudo": ["/usr/bin/id"]}
    sh(lab, setup_script(Login(**user)))
    said, _ = shell(
        f"""aftermath exec node1 -- 'echo "$(id -un) $PWD"; sudo -n id -un; sudo -n true || echo refused' 2>/dev/null
        {SSH} -tt node1 id -un; echo x >x; scp -F "$AFTERMATH_SSH_CONFIG" x node1:/etc/x 2>/dev/null || echo denied""",
        user=user,
    )
    assert said.split() == ["ops", "/home/ops", "root", "refused", "ops", "denied"]
    assert lab.run("node1", setup_script(Login(name="ops", sudo=["not a path"]))).status


def test_a_rehearsal_shows_the_changes_and_leaves_the_node_alone(replay, lab):
    sh(lab, "echo live >/dev/shm/in-memory; echo saved >/srv/on-disk")
    # After a reboot the clock is about a second behind, since the hardware's has whole seconds.
    lag = min(-float(sh(lab, "echo $EPOCHREALTIME")) + time.time() for _ in range(3))
    risky = "cat /dev/shm/in-memory /srv/on-disk && rm /srv/on-disk && systemctl stop cron"
    look = "cat /srv/on-disk; systemctl is-active cron; date +%s.%N"
    _, (rehearsed, between, real) = replay(risky, look, risky, policy={"high_impact": "rehearse"})
    assert (rehearsed.status, rehearsed.decision.outcome) == ("blocked", "rehearsed")
    assert {"removed: files /srv/on-disk", "changed: services cron.service"} <= set(rehearsed.decision.changes)
    assert len(rehearsed.decision.changes) < 6
    saved, state, clock = between.stdout.split()
    assert (saved, state) == ("saved", "active")
    assert between.started - 0.5 < float(clock) + lag < between.ended + 0.5
    assert (real.exit_code, real.stdout) == (0, "live\nsaved\n")
