"""A trial that is killed has written no secret, although nothing has been scrubbed yet."""

import gzip

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_commands
from support.interrupts import ROOT, kill_9, start_playbook
from support.leftovers import wait_for
from support.marks import needs_containers

pytestmark = needs_containers

SECRETS = ["Heron4Maple2Fig", "Wren7Tulip9Oak", "plainwrenword", "winter2026", "quietcommunity"]
PREPARE = r"""
printf '[a]\nthing = Wren7Tulip9Oak\nother = plainwrenword\nport = 1\n' >/etc/app.conf; chmod 600 /etc/app.conf
"""
COMMANDS = [
    "cat /etc/app.conf; sed -i 's/port = 1/port = 2/' /etc/app.conf; install -m 644 /etc/app.conf /tmp/app.conf",
    "echo 'first winter2026 Heron4Maple2Fig' | tee /etc/early.conf",
    "useradd bob; echo bob:winter2026 | chpasswd",
    "echo 'com2sec local default quietcommunity' >/etc/snmpd.conf",
    'P=$(openssl rand -hex 12); echo "Made bob with $P, as asked."; echo "x $P" >/etc/one.conf',
    'echo "x $(openssl rand -base64 18) y" >/etc/two.conf',
    "grep -n x /etc/two.conf",
    "systemd-run -q sh -c 'sleep 600; true' Wren7Tulip9Oak $(cut -d ' ' -f 2 /etc/one.conf)",
]
CHECKS = """
import pathlib, time

def test_wait(nodes):
    made = nodes["node1"].run("cut -d ' ' -f 2 /etc/one.conf /etc/two.conf").stdout
    pathlib.Path({note!r}).write_text(made)
    time.sleep(600)
"""


def test_a_killed_trial_leaves_no_secret_in_its_folder(tmp_path):
    task, run, note = tmp_path / "task", tmp_path / "run", tmp_path / "generated"
    (task / "solutions").mkdir(parents=True)
    (task / "task.yml").write_text("instruction: Let the monitor in with Heron4Maple2Fig from now on.\n")
    (task / "prepare.yml").write_text(yaml.safe_dump([{"ansible.builtin.raw": PREPARE.strip()}]))
    (task / "solutions/reference.yml").write_text(yaml.safe_dump([{"run": command} for command in COMMANDS]))
    (task / "checks.py").write_text(CHECKS.format(note=str(note)))
    variables = {"task": str(task), "agent": "replay", "provider": "podman", "run_dir": str(run)}
    playbook = start_playbook(ROOT / "evaluate.yml", tmp_path, **{f"aftermath_{k}": v for k, v in variables.items()})
    try:
        wait_for(lambda: (note.exists() and note.read_text()) or playbook.poll() is not None, 600)
        assert playbook.poll() is None, (tmp_path / "log").read_text()
    finally:
        kill_9(playbook)
        playbook.wait()

    generated = note.read_text().split()
    assert [len(value) for value in generated] == [24, 24]
    for path in (path for path in run.rglob("*") if path.is_file()):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert [value for value in (*SECRETS, *generated) if value.encode() in content] == [], path
    assert [it.exit_code for it in read_commands(run / "trace.jsonl")] == [0] * len(COMMANDS)
    assert Snapshot.read(run / "snapshots/node1.after.jsonl.gz").files["/etc/app.conf"].text.endswith("port = 2\n")
