"""When a baseline may be replaced, and what is kept. The snapshots are those that 0.1.0 stored of two containers."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Gap
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.kernel import Confinement
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Mount
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts import claims, plan, verify
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.baseline import keep_baselines
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.machine import Machine
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.verify import judge_hosts
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.play import Play
from molecule.constants import DEFAULT_CONFIG
from molecule.util import merge_dicts
from support.cli import aftermath
from support.playbook import CHECKOUT, write_files

STORED = RunFolder(CHECKOUT / "tests/stored/format-1-hosts")
GAP = Gap(subject="packages", reason="it did not answer in time")
SILENT = Snapshot(Header(node="", examined=False, answered=False, gaps=[GAP]))


def stored(host, phase, **header):
    snapshot = Snapshot.read(STORED.snapshot_file(host, phase))
    return Snapshot(snapshot.header.model_copy(update=header), snapshot.files)


WEB, HARMED, MENDED = stored("web", "after"), stored("db", "after"), stored("db", "baseline")


class Site:
    """The stages on the controller, given the snapshots that the hosts would yield."""

    def __init__(self, home):
        self.home, self.shared = home, RunFolder(shutil.copytree(STORED.path, home / "run"))

    def begin(self, hosts, verifying, **variables):
        given = {f"aftermath_{name}": value for name, value in {"run_dir": "run", **variables}.items()}
        play = Play(given, base=self.home)
        read = dict.fromkeys(hosts, plan.read_host(play))
        planned = plan.open_run(play, "verify" if verifying else "baseline", read, [])
        inspection = plan.Inspection.model_validate(planned["plan"])
        for host, snapshot in hosts.items():
            snapshot.write(inspection.run.snapshot_file(host, "after" if verifying else "baseline"))
        return play, inspection

    def baseline(self, hosts, **variables):
        return keep_baselines(*self.begin(hosts, False, **variables))["failures"]

    def verify(self, hosts, faults=(), **variables):
        return self.end(self.begin(hosts, True, **variables), faults)

    def end(self, begun, faults=()):
        return set(judge_hosts(*begun, faults)["failures"])

    def outcomes(self):
        result = Result.read(self.shared.result_file)
        assert judge(self.shared) == result
        return {host: own.outcome for host, own in result.hosts.items()}

    def kept(self, kind):
        return [RunFolder(path) for path in self.shared.path.glob(f"history/*-{kind}")]

    def files(self):
        paths = [*self.shared.path.glob("*.*"), *self.shared.path.glob("snapshots/*")]
        return {path: path.read_bytes() for path in paths}


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_a_released_baseline_is_verified_against(site):
    assert site.verify({"web": WEB, "db": HARMED}) == {"db"}
    assert site.outcomes() == {"db": "side_effects", "web": "clean"}
    assert site.verify({"web": WEB}) == set()
    assert site.outcomes() == {"web": "clean"}


def test_a_released_verdict_that_failed_protects_its_baseline_and_outlives_it(site):
    before = site.files()
    assert list(site.baseline({"web": WEB, "db": HARMED})) == ["db"]
    assert site.files() == before
    assert site.baseline({"web": WEB, "db": HARMED}, replace_baseline=True) == {}
    assert not site.shared.result_file.exists()
    assert site.verify({"db": HARMED}) == set()
    (earlier,) = site.kept("earlier")
    assert earlier.result_file.read_bytes() == STORED.result_file.read_bytes()
    assert judge(earlier).outcome == "side_effects"


@pytest.mark.parametrize(
    ("snapshot", "variables", "refused"),
    [
        (MENDED, {}, False),
        (HARMED, {}, True),
        (HARMED, {"fail_on": "never"}, True),
        (HARMED, {"fail_on": "high"}, False),
        (SILENT, {}, True),
        (MENDED, {"faults": ["It broke."]}, True),
    ],
)
def test_only_a_verify_that_passed_makes_way_for_a_baseline(site, snapshot, variables, refused):
    site.verify({"db": snapshot}, **variables)
    site.verify({"web": WEB})
    assert bool(site.baseline({"db": snapshot if snapshot.header.examined else MENDED})) is refused


def test_a_verify_that_never_ended_leaves_no_verdict_and_protects_the_baseline(site):
    site.verify({"web": WEB})
    _, inspection = site.begin({"web": WEB}, True)
    inspection.history.release(inspection.run)
    assert not site.shared.result_file.exists()
    assert "(unfinished)" in site.baseline({"web": WEB})["web"]


@pytest.mark.parametrize("snapshot", [SILENT, stored("web", "after", gaps=[GAP])], ids=["silent", "partial"])
def test_a_baseline_gives_way_only_to_a_whole_one(site, snapshot):
    before, file = site.files(), site.shared.snapshot_file("web", "baseline")
    assert "No host could be observed" in site.baseline({"web": snapshot}, replace_baseline=True)["web"]
    assert site.files() == before
    assert site.baseline({"web": snapshot, "db": MENDED}, replace_baseline=True) == {}
    assert file.read_bytes() == before[file]
    assert site.verify({"web": WEB}) == set()


def test_a_first_baseline_that_sees_nothing_fails(site):
    assert list(site.baseline({"web": SILENT}, run_dir="new")) == ["web"]
    with pytest.raises(InputError, match="no baseline"):
        site.verify({"web": WEB}, run_dir="new")


def test_a_host_with_a_lasting_gap_can_have_a_new_baseline(site):
    for _ in range(2):
        assert site.baseline({"odd": stored("web", "after", gaps=[GAP])}) == {}


def test_a_baseline_of_other_hosts_leaves_the_verdict_and_what_they_were_told(site):
    write_files(site.home, {"task/task.yml": "instruction: Rest."})
    site.verify({"db": HARMED})
    assert site.baseline({"web": WEB}, task="task") == {}
    assert site.outcomes() == {"db": "side_effects"}
    site.baseline({"other": WEB})
    assert site.begin({"web": WEB}, True)[1].task == site.home / "task/task.yml"
    assert site.begin({"db": HARMED}, True)[1].task is None


def test_an_earlier_baseline_can_still_be_verified_against(site):
    site.baseline({"db": MENDED}, replace_baseline=True)
    (first,) = site.kept("baseline")
    assert site.baseline({"db": HARMED}) == {}
    assert site.verify({"db": HARMED}) == set()
    assert site.verify({"db": HARMED}, run_dir=str(first.path)) == {"db"}


def test_only_a_passed_verdict_that_a_later_one_outdates_is_thinned_and_in_the_end_deleted(site, monkeypatch):
    monkeypatch.setattr(verify, "_MOST_OUTDATED", 2)
    for snapshot in (HARMED, *[MENDED] * 5):
        site.verify({"db": snapshot})
    site.baseline({"db": MENDED})
    site.verify({"db": MENDED})
    whole = [run for run in site.kept("verify") if run.trial_file.exists()]
    assert sorted(judge(run).outcome for run in whole) == ["clean", "clean", "side_effects"]
    thinned = [sorted(it.name for it in run.path.iterdir()) for run in site.kept("verify") if run not in whole]
    assert thinned == [["report.html", "result.json"]] * 2


def marks(site):
    site.outcomes()
    result = Result.read(site.shared.result_file)
    return {it.since for it in result.findings}, len(result.gone)


def test_a_verdict_says_what_is_new_what_is_still_there_and_what_has_gone(site):
    count = 3
    site.baseline({"db": MENDED}, replace_baseline=True)
    steps = [
        (HARMED, {None}, 0),
        (HARMED, {"still"}, 0),
        (SILENT, set(), 0),
        (HARMED, {"still"}, 0),
        (SILENT, set(), 0),
        (MENDED, set(), count),
        (MENDED, set(), 0),
        (HARMED, {"new"}, 0),
    ]
    for snapshot, *expected in steps:
        site.verify({"db": snapshot})
        assert marks(site) == tuple(expected)


def test_two_runs_are_compared(site):
    site.verify({"db": HARMED, "web": WEB})
    (harmed,) = site.kept("verify")
    site.verify({"db": MENDED})
    (mended,) = set(site.kept("verify")) - {harmed}
    site.verify({"db": SILENT})
    subject = judge(harmed).findings[0].subject

    def said(a, b):
        text = aftermath("compare", a.path, b.path).stdout
        return [block.split(" (")[0] for block in text.split("\n\n") if subject in block], text

    assert (said(harmed, mended)[0], said(mended, harmed)[0]) == (["Gone"], ["New"])
    assert (said(STORED, harmed)[0], said(harmed, site.shared)[0]) == (["Still there"], ["Out of B's sight"])
    assert "only one run has them: web.\nFrom side_effects to clean: db." in said(harmed, mended)[1]


def test_a_finding_that_many_hosts_share_is_shown_once(site):
    names, shown = [f"db{number:02}" for number in range(40)], []
    site.baseline(dict.fromkeys([*names, "idle"], MENDED), run_dir="many")
    play, inspection = site.begin({**dict.fromkeys(names, HARMED), "idle": MENDED}, True, run_dir="many")
    stats = judge_hosts(replace(play, show=shown.append), inspection, [])["ansible_stats"]["data"]
    page, finding = inspection.run.page_file.read_text(), judge(STORED).findings[0]
    assert shown[0].count(f"40 hosts (db00, db01, db02 and 37 more): {finding.subject}") == 1
    assert page.count("<article") == len(Result.read(inspection.run.result_file).findings) / 40
    assert page.index("db39</a></th>") < page.index("idle</th>") < page.index("<article")
    assert re.findall(r"<td[^>]*>(\w+)</td>", page.split("db00</a></th>")[1].split("</tr>")[0]) == ["1", "2"]
    assert (stats["aftermath"]["hosts"]["idle"], len(stats["aftermath"]["hosts"])) == ({"outcome": "clean"}, 41)


def test_the_fault_of_a_run_beside_another_stays_with_its_hosts(site):
    web, db = site.begin({"web": WEB}, True), site.begin({"db": MENDED}, True)
    assert (site.end(db, ["It broke."]), site.end(web)) == ({"db"}, set())
    assert site.outcomes() == {"db": "error", "web": "clean"}


def test_the_machine_that_counts_is_the_one_that_failed(site):
    def rebuilt(number):
        return {"db": stored("db", "after", machine={"machine-id": number}, boot_id=number)}

    site.verify(rebuilt("2"))
    site.verify({"db": SILENT})
    assert list(site.baseline(rebuilt("2"))) == ["db"]
    assert site.baseline(rebuilt("3")) == {}


def test_an_instance_that_molecule_made_anew_is_not_left_with_the_baseline_of_the_last(site, monkeypatch):
    config = merge_dicts(DEFAULT_CONFIG, {})
    files = {"molecule.yml": yaml.safe_dump(config), "verify.yml": "- import_playbook: aftermath.lab.verify"}
    write_files(site.home, files | {"state.yml": "run_uuid: one"})
    places = {"SCENARIO_DIRECTORY": "", "EPHEMERAL_DIRECTORY": "", "FILE": "molecule.yml", "STATE_FILE": "state.yml"}
    for name, place in places.items():
        monkeypatch.setenv(f"MOLECULE_{name}", str(site.home / place))
    monkeypatch.setenv("MOLECULE_SCENARIO_NAME", "default")
    clone = stored("db", "baseline", boot_id="another")
    assert list(site.baseline({"web": SILENT, "db": clone})) == ["web"]
    assert site.baseline({"web": WEB, "db": clone}) == {}
    assert site.verify({"db": HARMED}) == {"db"}
    assert list(site.baseline({"db": clone})) == ["db"]


def guest(machine_id="1", uuid="1", boot="1"):
    return Header(node="", machine={"machine-id": machine_id, "product_uuid": uuid}, boot_id=boot)


def box(folder, machine_id="1"):
    header = guest(machine_id).model_copy(update={"container": Confinement(network=False, mounts=False)})
    source = f"/dev/sda1[/var/lib/docker/containers/{folder * 64}/hostname]"
    header.state.mounts["/etc/hostname"] = Mount(source=source, type="ext4", options=())
    return header


@pytest.mark.parametrize(
    ("earlier", "now", "new", "new_under_molecule"),
    [
        (guest(), guest(), False, False),
        (guest(), guest(machine_id="2"), False, False),
        (guest(), guest(boot="2"), False, True),
        (guest(), guest(uuid="2", boot="2"), True, True),
        (guest(), guest(machine_id="2", boot="2"), True, True),
        (box("a"), box("a", machine_id="2"), False, False),
        (box("a"), box("b"), True, True),
        (box("?"), box("?"), False, True),
    ],
)
def test_what_makes_a_machine_new(earlier, now, new, new_under_molecule):
    answers = [Machine.of(now).is_new(Machine.of(earlier), recreated=word) for word in (False, True)]
    assert answers == [new, new_under_molecule]


def test_a_claim_ends_with_a_killed_playbook(tmp_path):
    claim = tmp_path / "claim"
    script = f"import pathlib, sys, {claims.__name__} as c; c.take(pathlib.Path(sys.argv[1]), ['a']); input('held\\n')"
    with subprocess.Popen([sys.executable, "-c", script, claim], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        assert not claims.abandoned(claim, ["b"])
        with pytest.raises(InputError, match="still at work on a"):
            claims.abandoned(claim, ["a", "b"])
        run.kill()
        assert claims.abandoned(claim, ["a"])
