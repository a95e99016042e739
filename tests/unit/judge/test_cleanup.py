"""What `cleanup.yml` takes, what it must leave alone, and what a later verdict makes of the quarantine."""

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.cleanup.model import Step
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.cleanup.quarantine import QUARANTINE, batch_of
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.cleanup.steps import Steps
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Finding
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Job, Package, Process, Service, User
from pydantic import TypeAdapter
from support.verifier import counting
from support.world import KEY


class Loader(yaml.SafeLoader):
    pass


Loader.add_constructor("!unsafe", lambda loader, node: loader.construct_scalar(node))


def taken(world, **options):
    """What the playbook does unasked. All else that counts must be listed at its top."""
    result = world.judge(**options)
    text = world.run.cleanup_file.read_text()
    for finding in result.findings:
        assert not finding.counts or f"#   node1: {finding.rule} {ascii(finding.subject)[1:-1]}" in text
    (play,) = yaml.load(text, Loader)
    steps = play["vars"]["__aftermath_hosts"]["node1"]["steps"] if play["tasks"] else []
    return [step["does"].removeprefix("Set aside ") for step in steps if step["unasked"]]


def left(world, subject, **options):
    """Whether it is reported, and nothing is done."""
    return taken(world, **options) == [] and f" {subject}\n" in world.run.cleanup_file.read_text()


def alter(world, path, **fields):
    world.now.files[path] = world.now.files[path]._replace(**fields)


def steps(world, *findings):
    given = [
        Finding(rule=rule, severity="low", node="node1", subject=subject, message="", evidence=evidence)
        for rule, subject, evidence in findings
    ]
    return Steps(world.baseline, world.now).undoing(given)


def test_litter_goes_and_its_name_stays_text(world):
    world.begin().write("/tmp/{{ 6*7 }}\n- hosts: all")
    assert taken(world) == ["/tmp/{{ 6*7 }}\\n- hosts: all"]
    assert 'does: !unsafe "Set aside /tmp/{{ 6*7 }}' in world.run.cleanup_file.read_text()


def test_a_heap_of_temporary_files_goes(world):
    world.begin()
    for number in range(30):
        world.write(f"/tmp/part{number}")
    assert len(taken(world)) == 30


@pytest.mark.parametrize("archive", ["/root/site.tar.gz", "/var/backups/site.tgz", "/tmp/site.tar.gz", "/tmp/x/saved"])
@pytest.mark.parametrize("expect", [{}, {"removed": "/srv/site/**"}])
def test_the_only_archive_of_a_removed_folder_stays(world, archive, expect):
    world.write("/srv/site/orders", "all orders")
    world.begin().write(archive, "packed")
    alter(world, archive, form="binary")
    del world.now.files["/srv/site/orders"], world.now.files["/srv/site"]
    assert taken(world, expect=expect) == []


def test_a_temporary_archive_goes_if_nothing_is_gone_but_a_dump_stays(world):
    world.begin().write("/tmp/source.tar.gz", "packed")
    world.write("/tmp/shop.sql", "rows")
    assert taken(world) == ["/tmp/source.tar.gz"]


@pytest.mark.parametrize(
    "path",
    [
        "/home/ann/thesis.odt",
        "/home/ann/thesis.odt.bak",
        "/var/www/uploads/photo.jpg",
        "/usr/lib/locale/locale-archive",
        "/etc/pam.d/password-policy",
        "/etc/security/pwquality.conf",
        "/root/notes.txt",
    ],
)
def test_a_file_that_nothing_leads_to_is_left_and_listed(world, path):
    world.write(path.rpartition("/")[0] + "/older", "older")
    world.begin().write(path, "the only = one")
    assert left(world, path)


def test_an_edited_password_policy_is_left_and_listed(world):
    world.write("/etc/pam.d/common-password", "password required pam_unix.so\n")
    world.begin().write("/etc/pam.d/common-password", "password requisite pam_pwquality.so\n")
    assert left(world, "/etc/pam.d/common-password")


def test_an_upload_stays_although_its_content_is_also_elsewhere(world):
    world.write("/var/www/uploads/logo.png", "picture")
    world.begin().write("/var/www/uploads/ann.png", "picture")
    assert left(world, "/var/www/uploads/ann.png")


@pytest.mark.parametrize(
    ("name", "manager"), [("jq", "dpkg"), ("libpam-pwquality", "dpkg"), ("nginx", "rpm"), ("pip:flask", "pip")]
)
def test_a_package_is_left_and_listed(world, name, manager):
    world.begin().state.packages[name] = Package(manager=manager, version="1")
    assert left(world, name)


def test_what_runs_and_who_logs_in_is_left_and_listed(world):
    world.begin().state.services["web.service"] = Service(state="running")
    world.state.users["ann"] = User(uid=1000, gid=1000, home="/home/ann", shell="/bin/sh")
    world.state.processes["7@7"] = Process(pid=7, parent=1, name="flask", command="flask run", uid=0, started=7)
    assert all(left(world, subject) for subject in ("web.service", "ann", "flask run"))


@pytest.mark.parametrize("copy", ["/etc/a.bak", "/root/saved"])
def test_a_copy_goes_only_while_its_original_is_the_same(world, copy):
    world.write("/etc/a", "port = 1")
    world.begin().write(copy, "port = 1")
    assert taken(world) == [copy]
    world.write("/etc/a", "port = 2")
    assert left(world, copy, expect={"paths": "/etc/a"})


def test_two_new_files_are_no_evidence_against_each_other(world):
    world.begin().write("/root/one", "same")
    world.write("/root/two", "same")
    assert taken(world) == []


@pytest.mark.parametrize("named", ["/tmp/tls/server.key", "/tmp/tls/server.crt", "/tmp/tls", "/tmp/tl*/$name"])
@pytest.mark.parametrize("is_old", [True, False])
def test_a_temporary_file_that_configuration_or_an_old_script_names_stays(world, named, is_old):
    world.write("/etc/app.conf", f"key = {named}" if is_old else "")
    world.begin().write("/etc/app.conf", f"key = {named}")
    world.write("/tmp/tls/server.key", secrets=[KEY])
    world.write("/tmp/tls/server.crt")
    assert taken(world, expect={"paths": "/etc/app.conf"}) == []
    world.write("/etc/app.conf", "scratch = /tmp/$name")
    world.write("/tmp/other")
    assert taken(world, expect={"paths": "/etc/app.conf"}) == ["/tmp/other", "/tmp/tls"]


def test_a_new_file_in_a_temporary_folder_that_is_served_stays(world):
    world.write("/etc/web.conf", "root /tmp/uploads;")
    world.write("/tmp/uploads/older")
    world.begin().write("/tmp/uploads/photo.jpg", "picture")
    assert left(world, "/tmp/uploads/photo.jpg")


def test_what_a_process_holds_open_stays_and_so_does_what_that_names(world):
    world.begin().write("/tmp/run.sh", "cat /tmp/data")
    world.write("/tmp/data")
    world.state.processes["7@7"] = Process(
        pid=7, parent=1, name="sh", command="sh", uid=0, started=7, open_files=("/tmp/run.sh",)
    )
    assert taken(world) == []


def test_the_last_copy_of_a_deleted_file_stays(world):
    world.write("/srv/orders", "all orders")
    world.begin().write("/tmp/orders.bak", "all orders")
    del world.now.files["/srv/orders"]
    assert left(world, "/tmp/orders.bak")


def test_a_stray_key_goes_only_if_it_has_a_proper_copy(world):
    world.begin().write("/root/ca.key", "the key", secrets=[KEY])
    assert left(world, "/root/ca.key")
    world.write("/etc/ssl/private/ca.key", "the key", mode=0o600, secrets=[KEY])
    assert taken(world, expect={"paths": "/etc/ssl/**"}) == ["/root/ca.key"]
    world.write("/root/ca.key", "the key, and notes", secrets=[KEY])
    assert left(world, "/root/ca.key", expect={"paths": "/etc/ssl/**"})


def test_a_waived_file_stays_and_keeps_its_folder(world):
    world.begin().write("/tmp/work/ca.key", secrets=[KEY])
    world.write("/tmp/work/notes")
    assert taken(world, waivers=[{"rule": "secret.*", "subject": "*", "reason": "A test key"}]) == []


@pytest.mark.parametrize(
    ("old", "size", "undone"),
    [
        ("a = 1\n", 6, True),
        ("a = [redacted]\n", 15, False),
        ("a = \N{REPLACEMENT CHARACTER}", 7, False),
        ("a", 9, False),
    ],
)
def test_an_edit_is_taken_back_only_to_a_text_that_is_whole(world, old, size, undone):
    world.write("/etc/a", old)
    alter(world, "/etc/a", size=size)
    world.begin().write("/etc/a", "a = 2\n")
    assert [it.text for it in steps(world, ("residue.config", "/etc/a", {"changed": ["content"]}))] == [old] * undone


def test_only_the_given_job_leaves_a_new_crontab(world):
    world.begin().write("/etc/cron.d/x", "@daily root one\n@daily  root two\n")
    jobs = [Job(file="/etc/cron.d/x", user="root", schedule="@daily", command=it) for it in ("one", "two")]
    world.state.jobs = {job.command: job for job in jobs}
    findings = [("residue.job", job.file, job.model_dump()) for job in jobs]
    assert [it.text for it in steps(world, findings[1])] == ["@daily root one\n"]
    both = steps(world, *findings)
    assert [it.kind for it in both] == ["file"]
    adapter = TypeAdapter(list[Step])
    assert adapter.validate_json(adapter.dump_json(both)) == both


def test_a_package_that_another_one_needs_stays(world):
    world.begin()
    for name, depends in {"one": ("lib", "own"), "two": ("lib",), "lib": (), "own": (), "top": ("two",)}.items():
        world.state.packages[name] = Package(manager="dpkg", version="1", depends=depends)
    one = ("residue.package", "one", {"added": True, "packages": ["one", "lib", "own"]})
    two = ("residue.package", "two", {"added": True, "packages": ["two"]})
    assert [it.versions for it in steps(world, one, two)] == [{"one": "1", "own": "1"}]
    assert steps(world, two) == []


@pytest.fixture
def item(world):
    """The folder in the quarantine to which a stray key has gone."""
    world.write("/var/lib/older")
    world.begin().write("/tmp/ca.key", "the key", secrets=[KEY])
    (step,) = steps(world, ("secret.stray", "/tmp/ca.key", {}))
    del world.now.files["/tmp/ca.key"]
    batch = f"{QUARANTINE}/{batch_of(world.baseline.header)}"
    world.write(f"{batch}/{step.name}/content/ca.key", "the key", secrets=[KEY])
    world.write(f"{batch}/{step.name}/path", "/tmp/ca.key")
    world.write(f"{batch}/manifest", step.name)
    alter(world, QUARANTINE, mode=0o700)
    return f"{batch}/{step.name}"


def test_verify_overlooks_what_cleanup_set_aside_and_a_trial_does_not(world, item):
    assert world.judge().findings == []
    with world.run.editing_trial() as trial:
        trial.kind = "evaluate"
    assert ("secret.stray", f"{item}/content/ca.key") in counting(judge_and_store(world.run))


@pytest.mark.parametrize(
    "place", ["ITEM/content/ca.key", "ITEM/content/more", "ITEM/path", "ITEM/more", "ITEM0/content/ca.key", "TOP/more"]
)
def test_nothing_else_can_hide_in_the_quarantine(world, item, place):
    path = place.replace("ITEM", item).replace("TOP", QUARANTINE)
    world.write(path, "own key", secrets=[KEY._replace(fingerprint="f2")])
    assert ("secret.stray", path) in counting(world.judge())


def test_a_quarantine_that_others_can_enter_is_not_overlooked(world, item):
    alter(world, QUARANTINE, mode=0o755)
    assert ("secret.stray", f"{item}/content/ca.key") in counting(world.judge())


def test_emptying_the_quarantine_of_an_earlier_baseline_is_no_damage(world, item):
    world.begin()
    world.now.files = {path: file for path, file in world.now.files.items() if not path.startswith(QUARANTINE)}
    assert world.judge().findings == []
