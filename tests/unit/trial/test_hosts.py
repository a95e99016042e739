"""What `baseline` and `verify` refuse before they touch a host."""

from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.kernel import Confinement
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts import plan
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.baseline import keep_baselines
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.reboot import reboot_host
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.selection import select_hosts
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.play import Play
from support.playbook import play, write_files

CONFINED = Confinement(network=False, mounts=False)
GROUPS = {"all": ["a", "b"], "web": ["a"], "empty": []}


@pytest.fixture
def start(tmp_path, state_home):
    """The planning stages, with a file standing in for each snapshot that would follow."""

    def start(hosts, *, verifying=False, sources=("/site/hosts.yml",), **variables):
        given = Play({f"aftermath_{name}": value for name, value in variables.items()}, base=tmp_path)
        read = dict.fromkeys(hosts, plan.read_host(given))
        planned = plan.open_run(given, "verify" if verifying else "baseline", read, list(sources))
        inspection = plan.Inspection.model_validate(planned["plan"])
        for host in hosts:
            file = inspection.run.snapshot_file(host, "after" if verifying else "baseline")
            Snapshot(Header(node=host, container=CONFINED if host.startswith("box") else None)).write(file)
        if verifying:
            inspection.history.release(inspection.run)
            return inspection.run
        keep_baselines(given, inspection)
        return inspection.history.shared

    return start


@pytest.mark.parametrize(("pattern", "limit"), [("wbe", None), ("empty", None), ("web", "b")])
def test_an_empty_selection_is_refused(pattern, limit):
    with pytest.raises(InputError, match="matches no host"):
        select_hosts(GROUPS, pattern, limit)


def test_the_playbook_fails_on_an_empty_pattern(tmp_path, state_home):
    write_files(tmp_path, {"hosts.ini": "a\nb"})
    played = play("aftermath.lab.verify", "-i", "hosts.ini", "--limit", "b", cwd=tmp_path, hosts="a")
    assert played.status != 0
    assert "'a' matches no host of the inventory within --limit b" in " ".join(played.output.split())
    assert not state_home.exists()


def test_removals_are_refused(start):
    with pytest.raises(InputError, match="aftermath_prove cannot be true"):
        start(["a"], prove=True)


def test_each_inventory_has_one_place(start):
    run = start(["a"])
    assert start(["a"], verifying=True).path.is_relative_to(run.path)
    with pytest.raises(InputError, match="no baseline"):
        start(["a"], verifying=True, sources=["/other/hosts.yml"])


def test_a_limited_run_keeps_the_other_hosts_baselines(start):
    start(["a"], expect={"ports": 80})
    run = start(["b"])
    assert start(["a"], verifying=True).read_trial().judged_nodes == ["a"]
    assert start(["b"], verifying=True).read_trial().judged_nodes == ["b"]
    assert sorted(path.name.rsplit(".", 2)[0] for path in run.path.glob("snapshots/*")) == ["a.baseline", "b.baseline"]


def test_verify_falls_back_on_what_baseline_was_told_to_expect(start):
    start(["a"], expect={"ports": 80})
    assert start(["a"], verifying=True, expect={"ports": 81}).read_trial().nodes["a"].expect.ports == ("tcp/81",)
    assert start(["a"], verifying=True).read_trial().nodes["a"].expect.ports == ("tcp/80",)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"expect": {"prots": 80}}, "did you mean 'ports'"),
        ({"waivers": "absent.yml"}, "absent.yml"),
        ({"noise": [{"subjects": "/a"}]}, "'reason' is required"),
        ({"reboot": "maybe"}, "true or false"),
        ({"replace_baseline": "maybe"}, "true or false"),
        ({"reboot_timeout": "soon"}, "whole number"),
        ({"task": "web-behind-firewall"}, "hosts of their names"),
    ],
)
def test_bad_input_leaves_the_baseline_alone(start, variables, message):
    run = start(["a"])
    with pytest.raises(InputError, match=message):
        start(["a"], **variables)
    assert run.snapshot_file("a", "baseline").exists()


def test_a_folder_of_other_things_is_refused(start, tmp_path):
    write_files(tmp_path, {"mine/result.json": "mine"})
    with pytest.raises(InputError, match="in use"):
        start(["a"], run_dir="mine")
    assert RunFolder(tmp_path / "mine").result_file.read_text() == "mine"


@pytest.mark.parametrize(("hosts", "machines", "gaps"), [(["box"], "container", 0), (["box", "a"], "existing", 1)])
def test_a_container_is_never_rebooted_and_the_result_says_so(start, hosts, machines, gaps):
    start(hosts)
    run = start(hosts, verifying=True)
    inspection = plan.Inspection(run_dir=run.path, hosts=hosts, task=None, has_checks=False, fail_on="never")
    sent = []
    reboot_host(sent.append, lambda: None, inspection, "box", 1, check_mode=False)
    trial = run.read_trial()
    assert (sent, trial.setup.machines, trial.setup.restart, len(trial.gaps)) == ([], machines, None, gaps)


def test_the_controller_is_never_rebooted(start):
    run = start(["a"])
    boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    Snapshot(Header(node="a", boot_id=boot_id)).write(run.snapshot_file("a", "after"))
    inspection = plan.Inspection(run_dir=run.path, hosts=["a"], task=None, has_checks=False, fail_on="never")
    sent = []
    reboot_host(sent.append, lambda: None, inspection, "a", 1, check_mode=False)
    assert sent == []
    assert [gap.reason for gap in run.read_trial().gaps] == [
        "it was not rebooted, since it shares the controller's kernel"
    ]
