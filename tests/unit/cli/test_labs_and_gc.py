import os
import subprocess
from importlib.metadata import version

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.location import new_lab_id
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.records import LabFolder, LabRecord
from support.cli import aftermath

pytestmark = pytest.mark.usefixtures("state_home")


def make_lab(*, live, **fields):
    folder = LabFolder(new_lab_id())
    folder.create(LabRecord(id=folder.id, provider="qemu", nodes=["node1"], **fields))
    (folder.path / "node1.qcow2").touch()
    if not live:
        folder.release()
    return folder


def start_process(environment):
    return subprocess.Popen(["sleep", "600"], env={**os.environ, **environment})


def test_version():
    assert aftermath("--version").stdout == f"aftermath {version('ansible-aftermath')}\n"


def test_without_labs_nothing_is_created(state_home):
    assert aftermath("labs").stdout == "No labs.\n"
    assert aftermath("gc").stdout == "No dead labs.\n"
    assert not state_home.exists()


def test_labs_tells_live_from_dead_and_shows_names_as_text():
    live, dead = make_lab(live=True, owner=42, label="[red]\x1b[2Jweb"), make_lab(live=False)
    _, first, second = aftermath("labs").stdout.splitlines()
    assert first.split()[:3] == [live.id, "live", r"[red]\x1b[2Jweb"]
    assert first.endswith("with process 42")
    assert second.split()[:2] == [dead.id, "dead"]


def test_gc_removes_a_dead_lab_and_spares_a_live_one_and_a_reused_pid():
    stranger = start_process({})
    live, dead = make_lab(live=True), make_lab(live=False, owner=stranger.pid)
    of_live, of_dead = start_process(live.environment), start_process(dead.environment)
    done = aftermath("gc")
    assert (done.returncode, done.stdout) == (0, f"Removed {dead.id}.\n")
    assert (live.path.exists(), dead.path.exists()) == (True, False)
    assert (stranger.poll(), of_live.poll(), of_dead.wait(10)) == (None, None, -9)


def test_gc_spares_a_lab_whose_supervisor_has_yet_to_write_its_record():
    folder = LabFolder(new_lab_id())
    supervisor = start_process(folder.environment)
    folder.path.mkdir(parents=True)
    assert aftermath("gc").stdout == "No dead labs.\n"
    supervisor.kill()
    supervisor.wait()
    assert aftermath("gc").stdout == f"Removed {folder.id}.\n"


def test_gc_keeps_a_record_from_a_later_version_and_goes_on():
    later, cut_off = make_lab(live=False, format=99), make_lab(live=False)
    cut_off.record_file.write_text('{"format": 1, "id')
    done = aftermath("gc")
    assert (done.returncode, done.stdout) == (2, f"Removed {cut_off.id}.\n")
    assert done.stderr == f"aftermath: {later.record_file} has format 99; upgrade Aftermath, which reads 1.\n"
    assert later.record_file.exists()
