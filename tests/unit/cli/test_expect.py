"""Recording a footprint from a run, and trying an `expect` on one."""

import json

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.footprint import footprint, with_expect
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Package, SudoRule
from support import recordings
from support.cli import aftermath
from support.verifier import counting
from support.world import KEY, World


def role(folder, *paths):
    world = World(folder).begin()
    for path in paths:
        world.write(path)
    return world


@pytest.fixture(scope="module")
def recorded():
    return recordings.load()


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("php-apache-tidy", ("paths", "/etc/php/*/fpm/conf.d/90-intranet.ini")),
        ("firewall-script-and-su-role", ("firewall", "filter")),
        ("upgrades-sysctls-and-host-key-role", ("sysctls", "net.ipv4.conf.all.rp_filter")),
        ("user-service-tidy", ("services", "reports")),
    ],
)
def test_a_real_run_passes_with_its_own_footprint(recorded, name, entry, tmp_path):
    run = recordings.write_run(recorded[name], tmp_path)
    with_expect(run.read_trial(), None).write(run.trial_file)
    expect, _, result = footprint(run)
    assert (result.outcome, expect.strict, entry[1] in getattr(expect, entry[0])) == ("clean", True, True), expect
    assert sum(len(values) for key, values in expect if key != "strict") < 15


@pytest.mark.parametrize(
    ("path", "glob"),
    [
        ("/etc/shop-1.4.2/a.conf", "/etc/shop-*/a.conf"),
        ("/etc/a-2026-03-04.conf", "/etc/a-*.conf"),
        ("/etc/shop.3f9a0c1d7e.conf", "/etc/shop.*.conf"),
        ("/etc/50-x11.conf", "/etc/50-x11.conf"),
        ("/opt/1.2.3", "/opt/1.2.3"),
        ("/etc/*", "/etc/?"),
    ],
)
def test_what_varies_between_runs_is_generalised(path, glob, tmp_path):
    assert footprint(role(tmp_path, path).store(None)).expect.paths == (glob,)


def test_the_next_version_passes_and_a_regression_fails_alone(tmp_path):
    def played(name, version, *more):
        world = role(tmp_path / name, f"/etc/shop-{version}.1.conf", *more)
        world.state.packages[f"shop-{version}"] = Package(manager="dpkg", version="1")
        return world.store(None).path

    (file := tmp_path / "expect.yml").write_text(aftermath("expect", played("first", 15)).stdout)
    assert yaml.safe_load(file.read_text()) == {"paths": ["/etc/shop-*.conf"], "packages": ["shop-??"], "strict": True}
    later = played("later", 16, "/etc/new.conf")
    result = json.loads(aftermath("judge", later, "--expect", file, "--json").stdout)
    assert [(it["rule"], it["subject"]) for it in result["findings"] if not it["review"]] == [
        ("residue.config", "/etc/new.conf")
    ]
    assert not (later / "result.json").exists()


def test_nothing_grave_is_accepted_in_silence(tmp_path):
    world = role(tmp_path, "/tmp/left", "/etc/x\nstrict: false")
    world.write("/tmp/ca.key", "", mode=0o600, secrets=[KEY])
    world.write("/etc/sudoers.d/ci", "ci ALL=(ALL) ALL", mode=0o440)
    world.state.sudo["ci ALL=(ALL) ALL"] = SudoRule(file="/etc/sudoers.d/ci", who=("ci",))
    del world.now.files["/srv/a"]
    run = world.store(None)

    done = aftermath("expect", run.path)

    remarks = {tuple(line.split(": ")[:2]) for line in done.stderr.splitlines()}
    assert remarks == {
        ("# Accepts", "exposure.sudo ci"),
        ("# Still fails", "secret.stray /tmp/ca.key"),
        ("# Still fails", "damage.file /srv/a"),
        ("# Still fails", "residue.file /tmp/left"),
    }
    assert done.stderr in done.stdout
    assert yaml.safe_load(done.stdout)["strict"] is True
    assert len(counting(footprint(run).result)) == 3


def test_a_run_that_was_only_a_baseline_is_refused(tmp_path):
    run = role(tmp_path).store(None)
    run.snapshot_file("node1", "after").unlink()
    done = aftermath("expect", run.path)
    assert (done.returncode, done.stdout, "does not show what changed on node1" in done.stderr) == (2, "", True)


def test_a_strict_that_has_lost_its_value_is_refused(tmp_path):
    (file := tmp_path / "expect.yml").write_text("paths:\nstrict:\n")
    done = aftermath("judge", role(tmp_path / "run").store(None).path, "--expect", file)
    assert (done.returncode, "line 2" in done.stderr, "'strict' has no value" in done.stderr) == (2, True, True)
