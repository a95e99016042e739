"""Nothing is left behind, whenever and however a trial or a lease ends."""

import signal

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.cleanup import list_labs
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient
from support.cli import aftermath
from support.interrupts import STAGES, assert_interrupt_leaves_nothing, kill_9, press_ctrl_c, start_playbook, write_task
from support.kills import assert_gc_cleans_up
from support.lab import launch, running_lab, sh
from support.leftovers import assert_nothing_left, wait_for


@pytest.mark.parametrize("interrupt", [press_ctrl_c, kill_9])
@pytest.mark.parametrize("stage", STAGES)
def test_an_interrupted_trial_leaves_nothing(stage, interrupt, tmp_path, state_home, monkeypatch):
    cache = tmp_path / "cache"
    if stage == "image":
        monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    assert_interrupt_leaves_nothing(stage, interrupt, tmp_path, state_home)
    assert [path for path in cache.glob("aftermath/images/*") if path.is_dir()] == []


@pytest.mark.parametrize(
    ("playbook", "variables"),
    [("create", {}), ("evaluate", {"aftermath_agent": "nop", "aftermath_keep": True, "aftermath_reboot": False})],
)
def test_a_lab_outlives_its_playbook_until_its_lease_ends(playbook, variables, tmp_path, state_home):
    write_task(tmp_path / "task", stage=None)
    status = start_playbook(f"aftermath.lab.{playbook}", tmp_path, aftermath_task="./task", **variables).wait()
    assert status == 0, (tmp_path / "log").read_text()

    (found,) = list_labs()
    lab = LabClient(found.id)
    assert aftermath("gc").stdout == "No dead labs.\n"
    assert sh(lab, "sleep 2; hostname") == "node1\n"
    assert found.record.expires == lab.info().expires == pytest.approx(found.record.created + 4 * 3600, abs=600)
    lab.keep(1)
    assert_nothing_left(state_home)


def test_a_killed_supervisor_takes_its_machines_along(state_home):
    psutil.Process(launch().info().pid).kill()
    assert_nothing_left(state_home)


def test_gc_removes_a_lab_whose_processes_all_died_at_once(state_home):
    lab = launch()
    supervisor = psutil.Process(lab.info().pid)
    for process in (supervisor.parent(), supervisor):
        process.send_signal(signal.SIGKILL)
    assert wait_for(lambda: not list_labs()[0].live)
    assert aftermath("gc").stdout == f"Removed {lab.id}.\n"
    assert_nothing_left(state_home, seconds=0)


def test_gc_leaves_nothing_of_twenty_killed_trials_and_spares_a_live_lab(tmp_path, request):
    with running_lab() as bystander:
        state_home = request.getfixturevalue("state_home")
        assert_gc_cleans_up(tmp_path, state_home, 20, list)
        assert sh(bystander, "hostname") == "node1\n"
