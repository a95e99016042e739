"""A node's ports are back before the next node goes down, in a trial and on a kept lab's hosts."""

import yaml
from support.marks import needs_containers
from support.playbook import evaluate, play, write_files

pytestmark = needs_containers

SLOW_SERVICE = r"""
printf '%s\n' 'touch /run/began' 'sleep 7' 'touch /run/listening' 'exec python3 -m http.server' >/opt/slow
printf '[Service]\nExecStart=sh /opt/slow\n[Install]\nWantedBy=multi-user.target\n' >/etc/systemd/system/slow.service
systemctl enable --now slow
until curl -so /dev/null localhost:8000; do sleep 1; done
"""
TASK = {
    "task.yml": "instruction: Do nothing.\nnodes: {one: {}, two: {}}",
    "prepare.yml": yaml.safe_dump([{"ansible.builtin.raw": SLOW_SERVICE}]),
    "checks.py": """
        def test_in_turn(nodes):
            assert nodes["one"].file("/run/listening").mtime < nodes["two"].file("/run/began").mtime
    """,
}


def held(played):
    return {check["phase"]: check["held"] for check in played.trial["checks"]}


def test_in_a_trial(tmp_path):
    played = evaluate(cwd=tmp_path, task=write_files(tmp_path / "task", TASK), agent="nop", provider="podman")
    assert held(played) == {"after": False, "rebooted": True}, played.output


def test_on_hosts(tmp_path):
    task, inventory = write_files(tmp_path / "task", TASK), ("-i", "lab/inventory.yml")
    play("aftermath.lab.create", cwd=tmp_path, task=task, provider="podman", run_dir="lab")
    try:
        play("aftermath.lab.baseline", *inventory, cwd=tmp_path, run_dir="run")
        played = play("aftermath.lab.verify", *inventory, cwd=tmp_path, run_dir="run", task=task, reboot=True)
    finally:
        play("aftermath.lab.destroy", *inventory, cwd=tmp_path)
    assert held(played) == {"after": False, "rebooted": True}, played.output
