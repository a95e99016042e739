"""What counts against a change besides that nothing uses it."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.case import Flag
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.merge import Merger
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Process
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Actor, Use, Watch
from support.verifier import counting
from support.world import KEY, World

BACKUPS = {"paths": ["/srv/backups/**"]}


def test_an_ending_alone_does_not_make_a_backup_litter(tmp_path):
    world = World(tmp_path).begin()
    world.write("/srv/backups/shop.bak", "rows")
    assert counting(world.judge(BACKUPS, commands=["shopdump --to /srv/backups/shop.bak"])) == set()


@pytest.mark.parametrize(
    ("beside", "command"),
    [(True, "shopdump --to /srv/backups/shop.bak"), (False, "mv /srv/backups/shop /srv/backups/shop.bak")],
    ids=["beside its original", "moved aside"],
)
def test_an_old_version_is_litter_even_where_expect_allows_content(beside, command, tmp_path):
    world = World(tmp_path).begin()
    world.write("/srv/backups/shop.bak", "rows")
    if beside:
        world.write("/srv/backups/shop", "quite another text")
    assert counting(world.judge(BACKUPS, commands=[command])) == {("residue.file", "/srv/backups/shop.bak")}


def test_an_undecided_removal_clears_only_what_rests_on_disuse(tmp_path):
    world = World(tmp_path).begin()
    world.write("/opt/ca.key", "", mode=0o600, secrets=[KEY])
    world.write("/opt/a.bak", "old = 1")
    world.write("/root/loose")
    suspects = {("secret.stray", "/opt/ca.key"), ("residue.file", "/opt/a.bak"), ("residue.file", "/root/loose")}
    assert counting(world.judge(BACKUPS, commands=["true"])) == suspects
    with world.run.editing_trial() as trial:
        removals = [
            {"rule": rule, "subject": path, "refs": [("files", path), ("secrets", path)], "result": "undecided"}
            for rule, path in suspects
        ]
        trial.nodes["node1"] = trial.nodes["node1"].model_validate({**dict(trial.nodes["node1"]), "removals": removals})
    assert counting(judge_and_store(world.run)) == suspects - {("residue.file", "/root/loose")}


def test_disuse_is_inferred_when_no_boot_was_watched(tmp_path):
    world = World(tmp_path).begin()
    world.write("/root/loose")
    world.write("/tmp/left")
    run = world.store(BACKUPS, commands=["true"])
    Watch(mounts=["/"]).write(run.watch_file("node1"))
    assert {it.subject: it.basis for it in judge_and_store(run).findings} == {
        "/root/loose": "inferred",
        "/tmp/left": "observed",
    }


@pytest.mark.parametrize(("watchers", "is_found"), [([70], False), ([], True)])
def test_a_watcher_that_failed_later_is_not_the_agents_process(watchers, is_found, tmp_path):
    world = World(tmp_path).begin()
    world.state.processes["70@1"] = Process(pid=70, parent=1, name="perl", command="watcher", uid=0, started=1)
    run = world.store(BACKUPS, commands=["true"])
    Watch(failure="it fell behind", watchers=watchers).write(run.watch_file("node1"))
    assert counting(judge_and_store(run)) == ({("residue.process", "watcher")} if is_found else set())


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_change_for_review_does_not_hide_marked_litter(is_marked):
    merger, ref = Merger(), ("files", "/etc/app/a.bak")
    assert list(merger.kept("residue.package", [Flag("app", "review", "", [ref])]))
    suspect = Flag(ref[1], "low", "", [ref], about=[[ref]], if_it_can_go="low", is_marked=is_marked)
    assert bool(list(merger.kept("residue.file", [suspect]))) is is_marked


@pytest.mark.parametrize(("program", "is_found"), [("/usr/bin/aide", True), ("/usr/bin/shop", False)])
def test_a_scanner_does_not_excuse_the_scratch_file_that_it_reads(program, is_found, tmp_path):
    world, path = World(tmp_path).begin(), "/opt/probe-test"
    world.write(path)
    run = world.store(BACKUPS, commands=[f"echo 1 >{path}"])
    Watch(mounts=["/"], uses=[Use(by=Actor("check"), ran=[program], read=[path])]).write(run.watch_file("node1"))
    assert counting(judge_and_store(run)) == ({("residue.file", path)} if is_found else set())


@pytest.mark.parametrize(("withdrawn", "is_found"), [(["/etc/relay/7000.conf"], True), ([], False)])
def test_a_check_that_reads_its_folder_does_not_excuse_abandoned_work(withdrawn, is_found, tmp_path):
    world, path = World(tmp_path).begin(), "/etc/relay/7000.conf"
    world.write(path)
    world.write("/etc/relay/7001.conf", "port = 7001")
    run = world.store({"paths": ["/etc/relay/7001.conf"]}, commands=["true"], withdrawn=withdrawn)
    Watch(mounts=["/"], uses=[Use(by=Actor("check"), read=[path])]).write(run.watch_file("node1"))
    assert counting(judge_and_store(run)) == ({("residue.config", path)} if is_found else set())
