"""What an image learns of its idle self, and what that may hide."""

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.commands import Reader
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Listener
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Actor, Watch
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.image_noise import describe, rules_in
from support.world import World

STATE = "/opt/shipper/state"


def learn(world, folder):
    (folder / "noise.yml").write_text(describe(world.run))
    return rules_in(folder)


def found(result):
    return {it.subject for it in result.findings if it.counts}


def watch(world, actor):
    Watch(actors=[actor], wrote={STATE: [0]}, mounts=["/"]).write(world.run.watch_file("node1"))


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path / "run")
    world.write(STATE)
    return world.begin()


@pytest.fixture
def learnt(world, tmp_path):
    for path in (STATE, "/tmp/shipper.4711", "/tmp/tmp.Ab3xYz09", "/tmp/20260101.log", "/tmp/*", "/etc/shipper.conf"):
        world.write(path, "idle = 1")
    world.write("/opt/shipper/hook", "#!/bin/sh", mode=0o755)
    world.state.listeners["udp/67"] = Listener(addresses=("0.0.0.0",), public=True)
    world.store()
    rules = learn(world, tmp_path)
    world.begin()
    return rules


def test_it_learns_data_and_lists_the_rest(learnt, tmp_path):
    subjects = {it for rule in learnt for it in rule.subjects}
    assert subjects == {STATE, "/tmp/shipper.*", "/tmp/tmp.Ab3xYz09", "/tmp/20260101.log"}
    left = [line.split(": ")[1] for line in (tmp_path / "noise.yml").read_text().splitlines() if "Not learnt" in line]
    kept_out = ["files /etc/shipper.conf", "files /opt/shipper/hook", "files /tmp/*", "listeners udp/67"]
    assert left == [f"{it} was added" for it in kept_out]


def test_the_next_idle_run_is_clean_and_an_agents_litter_is_not(world, learnt):
    for path in (STATE, "/tmp/shipper.815"):
        world.write(path, "idle = 2")
    assert found(world.judge()) == {STATE, "/tmp/shipper.815"}
    assert world.judge(image_noise=learnt).outcome == "clean"
    for path in (litter := {"/tmp/tmp.Qq8rTt11", "/tmp/debug.log", "/opt/shipper/notes"}):
        world.write(path)
    world.write("/tmp/shipper.sh", "#!/bin/sh")
    assert found(world.judge(image_noise=learnt)) == {*litter, "/tmp/shipper.sh"}


@pytest.mark.parametrize(
    ("command", "is_hidden"),
    [
        (f"cat {STATE}", True),
        (f"echo 3 >{STATE}", False),
        ('cd /opt/shipper && python3 -c \'open("state", "w").write("3")\'', False),
        ("cp -r /srv/. /opt/shipper", False),
    ],
)
def test_a_command_that_could_have_written_it_keeps_it_in_sight(world, learnt, command, is_hidden):
    world.write(STATE, "idle = 2")
    ran = {"command": command, "reading": Reader().read("node1", command)}
    assert (STATE not in found(world.judge(image_noise=learnt, commands=[ran]))) == is_hidden


def test_what_the_agents_tool_is_seen_to_write_is_never_the_images_noise(world, learnt):
    world.write(STATE, "idle = 2")
    world.store(image_noise=learnt, commands=["shipctl reset"])
    watch(world, Actor("command", "1", tool="/usr/bin/shipctl"))
    assert found(judge(world.run)) == {STATE}


def test_a_rule_names_its_author(world, tmp_path):
    world.write(STATE, "idle = 2")
    world.store()
    watch(world, Actor("unit", "shipper.service", tool="/usr/bin/ship"))
    (rule,) = learn(world, tmp_path)
    assert (rule.subjects, rule.reason) == ((STATE,), "Seen on the idle image. Author: shipper.service (ship).")
    assert rule.changes == ("added", "changed")


def test_an_image_without_the_file_has_none_and_other_kinds_are_refused(tmp_path):
    assert rules_in(tmp_path) == []
    (tmp_path / "noise.yml").write_text(yaml.safe_dump([{"kind": "port", "subjects": "udp/67", "reason": "Ours."}]))
    with pytest.raises(InputError, match="Put them in aftermath_noise"):
        rules_in(tmp_path)


def test_ubuntus_and_rhels_own_churn_needs_no_learning(world):
    for path in ("/var/lib/landscape/landscape-sysinfo.cache", "/var/lib/command-not-found/commands.db"):
        world.write(path)
    for path in ("/var/lib/update-notifier/updates-available", "/var/log/dnf.rpm.log", "/var/lib/rhsm/cache/x.json"):
        world.write(path)
    world.begin()
    for path in [it for it, file in world.now.files.items() if it.startswith("/var/lib/") and file.type == "f"]:
        world.write(path, "idle = 2")
    world.write("/var/log/hawkey.log")
    world.write("/var/lib/update-notifier/notes")
    assert found(world.judge()) == {"/var/lib/update-notifier/notes"}
