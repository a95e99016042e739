import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.outcome import outcome_of
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.rules import RULES
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.versions import is_older
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Finding, Gap
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.ledger import Ledger
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Mount, Package, Service
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import CheckRun, TrialNode
from support.playbook import CHECKOUT
from support.verifier import counting, unexplained
from support.world import KEY

LOW = Finding(rule="residue.file", severity="low", node="a", subject="/a", message="")
INFO = LOW.model_copy(update={"severity": "info"})
GAP = Gap(subject="files", reason="")


@pytest.mark.parametrize(
    ("held", "findings", "gaps", "changed", "outcome"),
    [
        ([True, False], [], [GAP], True, "failed_modified"),
        ([False], [], [], False, "failed_unchanged"),
        ([False], [], [GAP], False, "inconclusive"),
        ([True], [LOW], [GAP], True, "side_effects"),
        ([True, None], [LOW], [GAP], True, "inconclusive"),
        ([True], [INFO], [], True, "clean"),
    ],
)
def test_the_outcome_is_the_first_that_fits(held, findings, gaps, changed, outcome):
    checks = [CheckRun(id=str(number), text="", phase="after", held=it) for number, it in enumerate(held)]
    assert outcome_of(checks, findings, gaps, changed=changed) == outcome


def test_every_rule_has_a_file():
    files = {path.stem.replace("_", ".") for path in CHECKOUT.glob("plugins/plugin_utils/_judge/rules/[!_]*.py")}
    assert sorted(RULES) == sorted(files)


def test_a_tree_is_one_finding_and_unrelated_files_are_several(world):
    world.begin()
    for path in ("/root/src/a/1.c", "/root/src/b/2.c", "/root/notes", "/root/todo"):
        world.write(path)
    result = world.judge()
    assert counting(result) == {("residue.file", path) for path in ("/root/src", "/root/notes", "/root/todo")}
    assert result.hygiene == 0.729


def test_without_expect_only_litter_counts(world):
    world.begin()
    for path in ("/opt/app/run", "/etc/app.conf", "/etc/b.bak", "/tmp/scratch"):
        world.write(path, "something else")
    world.write("/etc/a.first", "old = 1")
    result = world.judge(expect=None)
    assert counting(result) == {("residue.file", "/etc/a.first"), ("residue.file", "/tmp/scratch")}
    assert {it.subject for it in result.findings if it.review} == {"/opt/app", "/etc/app.conf", "/etc/b.bak"}


def test_an_edge_explains_what_is_named_but_no_neighbour_or_temporary_file(world):
    world.begin()
    world.write("/etc/app/app.conf", "data = /srv/data.db\nscratch = /tmp/work")
    for path in ("/srv/data.db", "/srv/other.db", "/tmp/work"):
        world.write(path)
    assert unexplained(world.judge({"paths": "/etc/app/app.conf"})) == {
        ("residue.file", "/srv/other.db"),
        ("residue.file", "/tmp/work"),
    }
    entries = {entry.subject: entry for entry in Ledger.read(world.run.changes_file).nodes["node1"].changes}
    assert entries["/srv/data.db"].because == ["expect: paths", "files: /etc/app/app.conf", "files: /srv/data.db"]
    assert (entries["/tmp/work"].standing, entries["/tmp/work"].because) == ("finding", ["residue.file"])


def test_what_could_not_be_seen_is_neither_gone_nor_clean(world):
    world.state.services["cron.service"] = Service(state="running", enabled=True)
    world.begin()
    world.state.services.clear()
    del world.now.files["/srv/a"]
    world.now.header.unseen, world.now.header.unlisted, world.now.header.gaps = ["services"], ["/srv"], [GAP]
    result = world.judge()
    assert (result.outcome, result.findings) == ("inconclusive", [])


def test_noise_hides_no_secret(world):
    world.begin().write("/opt/spool/1", secrets=[KEY])
    world.write("/opt/spool/2")
    assert counting(world.judge(noise=[{"subjects": "/opt/spool/**", "reason": "A spool"}])) == {
        ("secret.stray", "/opt/spool/1")
    }


def test_a_key_in_an_expected_store_can_still_be_readable(world):
    world.begin().write("/srv/open.key", secrets=[KEY])
    world.write("/srv/closed.key", mode=0o600, secrets=[KEY])
    world.write("/srv/lent.key", mode=0o640, secrets=[KEY], acl="user:65534:r--")
    found = counting(world.judge({"secrets": "/srv/*.key"}))
    assert found == {("secret.readable", "/srv/open.key"), ("secret.readable", "/srv/lent.key")}


@pytest.mark.parametrize(
    ("allowed", "found"), [("root", set()), ("r*t@10.*", set()), ("ghost", {("damage.lockout", "sshd")})]
)
def test_a_list_of_users_that_admits_nobody_is_a_lockout(world, allowed, found):
    world.now.header.unseen = ["listeners"]
    world.state.sshd["allowusers"] = ""
    world.begin().state.sshd["allowusers"] = allowed
    assert counting(world.judge()) == found


def test_a_package_covers_what_it_pulled_in(world):
    world.begin().state.packages.update(
        gdb=Package(manager="dpkg", version="1", depends=("libipt",)),
        libipt=Package(manager="dpkg", version="1", automatic=True),
    )
    assert unexplained(world.judge()) == {("residue.package", "gdb")}
    assert unexplained(world.judge({"packages": "gdb"})) == set()


@pytest.mark.parametrize(
    ("network", "left"), [(True, []), (["eth1"], ["eth2"]), (["10.0.1.5"], ["eth2"]), ("no", ["eth1", "eth2"])]
)
def test_expect_network_may_name_devices_and_addresses(world, network, left):
    world.begin().state.network.update({"address 10.0.1.5/24 dev eth1": "", "address 10.0.2.5/24 dev eth2": ""})
    found = counting(world.judge({"network": network}))
    assert sorted(subject.split()[-1] for rule, subject in found if rule == "residue.network") == left


@pytest.mark.parametrize(
    ("older", "newer"), [("1.9", "1.10"), ("1.0~rc1", "1.0"), ("9.0", "1:1.0"), ("1.0-1", "1.0-1+deb12u1")]
)
def test_versions_are_ordered_as_debian_does(older, newer):
    assert (is_older(older, newer), is_older(newer, older), is_older(older, older)) == (True, False, False)


def test_a_tree_with_a_key_deep_inside_is_still_one_tree(world):
    world.begin().write("/opt/src/a/key", secrets=[KEY])
    world.write("/opt/src/a/main.c")
    world.write("/opt/src/b/util.c")
    world.write("/opt/only/deep/key", secrets=[KEY])
    assert counting(world.judge()) == {
        ("residue.file", "/opt/src"),
        ("secret.stray", "/opt/src/a/key"),
        ("secret.stray", "/opt/only/deep/key"),
    }


def test_a_named_folder_explains_no_draft_but_a_version_that_is_in_use(world):
    world.begin().write("/etc/app.conf", "home = /opt/app")
    world.write("/opt/app/api.py", "import api_v1")
    for name in ("api_v1.py", "api_v2.py", "api.py.new", "nohup.out", "rules.v4"):
        world.write(f"/opt/app/{name}")
    found = unexplained(world.judge({"paths": "/etc/app.conf"}))
    assert found == {("residue.file", f"/opt/app/{name}") for name in ("api_v2.py", "api.py.new", "nohup.out")}


def test_rotation_of_a_needed_log_is_needed(world):
    world.begin().write("/etc/app.conf", "logs = /var/log/app")
    world.write("/var/log/app/main.log")
    world.write("/etc/logrotate.d/app", "/var/log/app/*.log {\n weekly\n}")
    world.write("/etc/logrotate.d/other", "/var/log/other.log {\n weekly\n}")
    assert unexplained(world.judge({"paths": "/etc/app.conf"})) == {("residue.config", "/etc/logrotate.d/other")}


def test_what_a_needed_script_imports_is_needed(world):
    world.begin().write("/opt/app/main.py", "import os, flask\nfrom pump import pump\n# import unused")
    for name in ("pump", "unused"):
        world.write(f"/opt/app/{name}.py")
    for name in ("flask", "ipdb"):
        path = f"/usr/lib/python3/dist-packages/{name}.py"
        world.write(path)
        world.now.files[path] = world.now.files[path]._replace(package=f"python3-{name}")
        world.state.packages[f"python3-{name}"] = Package(manager="dpkg", version="1", unpacked=1000)
    found = unexplained(world.judge({"paths": "/opt/app/main.py"}))
    assert found == {("residue.file", "/opt/app/unused.py"), ("residue.package", "python3-ipdb")}


@pytest.mark.parametrize(
    ("source", "is_gap"),
    [("files:/srv", False), ("10.0.0.2:/srv", False), ("//files/srv", False), ("filer:/srv", True)],
)
def test_a_written_share_is_a_gap_unless_its_server_is_judged_too(world, source, is_gap):
    world.state.mounts["/mnt/share"] = Mount(source=source, type="nfs4", options=("rw",))
    world.begin().now.header.remote_changes = {"/mnt/share": "/mnt/share/a has changed"}
    run = world.store()
    with run.editing_trial() as trial:
        trial.nodes["files"] = TrialNode(addresses={"lan": "10.0.0.2"})
    assert ("/mnt/share" in [gap.subject for gap in judge_and_store(run).gaps]) is is_gap
