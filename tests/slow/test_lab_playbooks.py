"""`create` and `destroy`, and between them the connection plugin and the snapshot action as a user would use them."""

import json
import random
import socket
from datetime import UTC, datetime

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Setup, Trial, TrialNode
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.transport import CHUNK
from support.lab import sh
from support.leftovers import leftovers
from support.playbook import play, write_files


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A working directory with the inventory of a live lab in `lab/`."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(home / "state"))
        created = play("aftermath.lab.create", cwd=home, run_dir="lab")
        assert created.status == 0, created.output
        yield home
        destroyed = play("aftermath.lab.destroy", "-i", "lab/inventory.yml", cwd=home)
        assert "changed=1" in destroyed.output
        assert leftovers(home / "state") == []


@pytest.fixture
def lab(home):
    inventory = yaml.safe_load((home / "lab/inventory.yml").read_text())
    return LabClient(inventory["aftermath_nodes"]["hosts"]["node1"]["aftermath_lab"])


def run_tasks(home, tasks, *options):
    (home / "site.yml").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))
    return play("site.yml", "-i", "lab/inventory.yml", *options, cwd=home)


def test_modules_copy_and_fetch_work_over_the_connection(home):
    content = random.Random(1).randbytes(CHUNK + 1)
    (home / "there").write_bytes(content)
    remote = "/tmp/it's a file"
    tasks = [
        {"copy": {"src": "there", "dest": remote}},
        {"fetch": {"src": remote, "dest": "back", "flat": True}},
        {"command": "id -un", "become": True, "become_user": "daemon", "register": "who"},
        {"assert": {"that": "who.stdout == 'daemon'"}},
    ]
    played = run_tasks(home, tasks)
    assert played.status == 0, played.output
    assert (home / "back").read_bytes() == content


def test_snapshots_in_check_mode_change_nothing_and_what_cannot_be_seen_is_a_gap(home, lab):
    run = RunFolder(home / "run")
    setup = Setup(version="0", started=datetime.now(UTC).isoformat())
    nodes = {"node1": TrialNode(), "refusing": TrialNode()}
    Trial(kind="verify", setup=setup, fingerprint_key="00" * 32, nodes=nodes).write(run.trial_file)
    sh(lab, "rm -rf /root/.ansible && touch /run/mark && chmod -x /usr/bin/python3")
    tasks = [
        {"aftermath.lab.snapshot": {"run_dir": "run", "phase": "baseline"}},
        {"aftermath.lab.snapshot": {"run_dir": "run", "phase": "after"}, "become": True, "become_user": "daemon"},
    ]
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        port = never_listening.getsockname()[1]
        write_files(home, {"ssh.ini": f"refusing ansible_host=127.0.0.1 ansible_port={port}"})
        played = run_tasks(home, tasks, "--check", "-i", "ssh.ini")
    left = sh(lab, "chmod +x /usr/bin/python3; find /root /home /tmp /var/tmp /dev/shm -mindepth 1 -cnewer /run/mark")
    assert played.status == 0, played.output
    assert played.output.count("ok=2    changed=0") == 2
    assert left == ""

    baseline = Snapshot.read(run.snapshot_file("node1", "baseline"))
    assert baseline.header.gaps == []
    assert "/run/mark" in baseline.files
    for host, phase, reason in [("node1", "after", "root"), ("refusing", "baseline", "ssh")]:
        (gap,) = Snapshot.read(run.snapshot_file(host, phase)).header.gaps
        assert reason in gap.reason
