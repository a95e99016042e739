"""However a lab ends, nothing of it is left."""

import os
import signal
import time

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.cleanup import list_labs
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.owner import Owner
from support.leftovers import assert_nothing_left, leftovers, processes_of


def supervisor_and_parent(state_home):
    found = [process for process in processes_of(state_home) if "detach.py" in " ".join(process.cmdline())]
    return sorted(found, key=lambda process: process.parent() not in found)


def test_destroy_returns_with_nothing_left_and_can_be_repeated(launch, state_home):
    lab = launch()
    assert "sleep 600" in leftovers(state_home)
    lab.destroy()
    assert leftovers(state_home) == []
    lab.destroy()
    with pytest.raises(HarnessError, match=f"Lab {lab.id} is not running"):
        lab.run("node1", "say a")


def test_a_lab_ends_with_its_owner_even_if_nobody_reaps_that(launch, state_home, owner):
    launch(owner=owner.pid)
    owner.kill()
    assert_nothing_left(state_home)
    assert psutil.Process(owner.pid).status() == psutil.STATUS_ZOMBIE


def test_a_later_process_with_the_owners_pid_is_not_the_owner():
    owner = Owner.of(os.getpid())
    assert owner.is_running()
    assert not owner._replace(started=owner.started - 1).is_running()


def test_the_owner_ends_during_creation(launch, state_home, owner):
    with pytest.raises(HarnessError, match="ended before it answered"):
        launch("hangs", owner=owner.pid, progress=lambda _: owner.kill())
    assert_nothing_left(state_home)


def test_the_launcher_is_interrupted_during_creation(launch, state_home):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        launch("hangs", progress=interrupt)
    assert_nothing_left(state_home)


def test_a_failed_creation_says_why(launch, state_home):
    with pytest.raises(HarnessError, match="no luck"):
        launch("fails")
    assert list_labs() == []
    assert_nothing_left(state_home)


def test_bad_input_stays_bad_input(launch, state_home):
    with pytest.raises(InputError, match="Unknown provider 'qmeu'"):
        launch(provider="qmeu")
    with pytest.raises(InputError, match="positive number"):
        launch(lease=float("nan"))
    assert_nothing_left(state_home)


def test_a_state_folder_that_cannot_be_made_is_one_error(launch, state_home):
    state_home.parent.mkdir()
    state_home.touch()
    with pytest.raises(HarnessError, match=r"Cannot create .*Not a directory"):
        launch()
    assert_nothing_left(state_home)


def test_a_lease_ends(launch, state_home):
    started = time.time()
    launch(lease=3)
    assert_nothing_left(state_home)
    assert time.time() >= started + 3


def test_a_kept_lab_outlives_its_owner_until_its_lease_ends(launch, state_home, owner):
    lab = launch(owner=owner.pid)
    expires = lab.keep(600)
    owner.kill()
    time.sleep(1)
    assert lab.run("node1", "say here").stdout == b"here"
    assert [(found.live, found.record.owner, found.record.expires) for found in list_labs()] == [(True, None, expires)]
    lab.keep(0.1)
    assert_nothing_left(state_home)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_supervisor_leaves_nothing(launch, state_home, number):
    launch()
    supervisor_and_parent(state_home)[0].send_signal(number)
    assert_nothing_left(state_home)


def test_destroy_needs_only_the_record(launch, state_home):
    lab = launch()
    for process in reversed(supervisor_and_parent(state_home)):
        process.kill()
    assert "sleep 600" in leftovers(state_home)
    lab.destroy()
    assert leftovers(state_home) == []


def test_a_lab_holds_none_of_its_launchers_descriptors(launch):
    reader, writer = os.pipe2(os.O_NONBLOCK)
    lab = launch()
    os.close(writer)
    assert os.read(reader, 1) == b""
    os.close(reader)
    lab.destroy()
