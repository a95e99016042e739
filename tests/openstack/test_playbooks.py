"""The real playbooks and `aftermath gc`, with no guest behind the servers."""

import random
import threading
from contextlib import suppress

import psutil
import pytest
from support.cli import aftermath
from support.kills import assert_gc_cleans_up
from support.leftovers import assert_nothing_left, processes_of, wait_for
from support.playbook import BIN, CHECKOUT, command, play, start

CREATE = CHECKOUT / "playbooks" / "create.yml"


@pytest.fixture
def strays(cloud):
    """What differs from a project that holds only bystanders."""
    network = cloud.team.sdk.network.create_network(name="aftermath-0123456789ab-management")
    cloud.team.sdk.network.set_tags(network, ["aftermath-0123456789ab"])
    key = cloud.team.sdk.compute.create_keypair(name="aftermath-0123456789ab-key")
    before = cloud.team.holdings()
    yield lambda: cloud.team.holdings() ^ before
    cloud.team.sdk.network.delete_network(network)
    cloud.team.sdk.compute.delete_keypair(key)


def test_a_node_that_never_answers_shows_its_console_and_no_password(cloud, tmp_path, state_home):
    settings, stored = cloud.settings(tmp_path, timeouts={"boot": 2}), []

    def read_the_labs_files(method, path, _):
        if path.endswith("/action"):
            stored.extend(file.read_text() for file in state_home.rglob("*") if file.is_file())

    cloud.front.fault = read_the_labs_files
    played = play(CREATE, "-vvv", cwd=tmp_path, provider="openstack", openstack=settings)
    assert played.status
    assert "node1 does not answer" in played.output
    assert "FAKE CONSOLE OUTPUT" in played.output
    assert cloud.team.id in "".join(stored)
    assert cloud.auth()["password"] not in "".join([played.output, *stored])
    assert_nothing_left(state_home)


def test_a_wrong_password_is_one_message(cloud, tmp_path, state_home):
    settings = cloud.settings(tmp_path)
    cloud.write_clouds(tmp_path / "clouds.yaml", password="not-the-Pw-55")
    played = play(CREATE, "-vvv", cwd=tmp_path, provider="openstack", openstack=settings)
    assert "are not accepted" in played.output
    assert "not-the-Pw-55" not in played.output
    assert_nothing_left(state_home)


def test_gc_cleans_up_after_kills_during_creation(cloud, tmp_path, state_home, strays):
    variables = {"provider": "openstack", "openstack": cloud.settings(tmp_path, timeouts={"request": 20})}
    assert_gc_cleans_up(tmp_path, state_home, 10, strays, stages=["launch"], longest_delay=25, **variables)


@pytest.mark.parametrize("seed", range(10))
def test_gc_cleans_up_after_a_kill_in_the_middle_of_a_request(cloud, tmp_path, state_home, strays, seed):
    """The playbook dies at a random write, which the cloud then carries out. So does the first gc."""
    chance = random.Random(seed)

    def kill_at_write(number, arguments):
        writes, killed = iter(range(1000)), threading.Event()

        def fault(method, path, _):
            if method != "GET" and "tokens" not in path and next(writes) == number:
                kill_all(state_home)
                killed.set()

        cloud.front.fault = fault
        with start(arguments, tmp_path) as process:
            output = process.communicate(timeout=600)[0]
        assert killed.wait(5), output
        cloud.front.fault = None

    settings = cloud.settings(tmp_path, timeouts={"request": 20})
    # Creating one node takes 18 writes, and removing what they made takes at least a third as many.
    done_writes = chance.randrange(6, 18)
    kill_at_write(done_writes, command(CREATE, provider="openstack", openstack=settings))
    kill_at_write(chance.randrange(done_writes // 3), [BIN / "aftermath", "gc"])
    done = aftermath("gc")
    assert (done.returncode, done.stdout.count("Removed")) == (0, 1), done.stderr
    assert_nothing_left(state_home)
    assert not strays()


def kill_all(state_home):
    """All are stopped first, so that none cleans up after another."""
    victims = processes_of(state_home)
    for end in (psutil.Process.suspend, psutil.Process.kill):
        for process in victims:
            with suppress(psutil.NoSuchProcess):
                end(process)
    wait_for(lambda: not processes_of(state_home))
