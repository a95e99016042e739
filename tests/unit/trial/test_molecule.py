"""What keeps a Molecule scenario from going green unchecked, and the pytest fixture. No host is needed."""

import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Finding, Gap
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.ledger import Entry, Ledger, NodeLedger
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Setup
from ansible_collections.aftermath.lab.plugins.plugin_utils._pytest import plugin
from ansible_collections.aftermath.lab.plugins.plugin_utils._pytest.run import Run
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.molecule import sequence
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.molecule.scenario import Scenario
from molecule.constants import DEFAULT_CONFIG
from molecule.util import merge_dicts
from support.playbook import BIN, write_files

VERIFY = "- import_playbook: aftermath.lab.verify"
TESTINFRA = {"verifier": {"name": "testinfra"}}


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    def scenario(files, config=TESTINFRA):
        config = merge_dicts(DEFAULT_CONFIG, config)
        write_files(tmp_path, {"molecule.yml": yaml.safe_dump(config), "state.yml": "run_uuid: one", **files})
        os.utime(tmp_path / "state.yml", (0, 0))
        places = {"SCENARIO_DIRECTORY": "", "EPHEMERAL_DIRECTORY": "", "FILE": "molecule.yml"}
        for name, place in (places | {"STATE_FILE": "state.yml"}).items():
            monkeypatch.setenv(f"MOLECULE_{name}", str(tmp_path / place))
        monkeypatch.setenv("MOLECULE_SCENARIO_NAME", "default")
        monkeypatch.setenv("MOLECULE_VERIFIER_NAME", config["verifier"]["name"])
        return Scenario.current()

    return scenario


def judged(folder, omitted=0, **fields):
    run, change = RunFolder(folder), Entry(kind="files", subject="/tmp/x", change="added", standing="finding")
    finding = Finding(rule="residue.file", severity="low", node="a", subject="/tmp/x", message="")
    setup = Setup(version="1", started=datetime.now(UTC).isoformat())
    Result(**{"outcome": "side_effects", "findings": [finding], "setup": setup, **fields}).write(run.result_file)
    changes = {"a": [change], "b": []}
    nodes = {name: NodeLedger(changes=it, omitted=omitted, installed=0, noise={}) for name, it in changes.items()}
    Ledger(nodes=nodes).write(run.changes_file)
    return run


def run_pytest(folder, test, *options):
    write_files(folder, {"test_it.py": test})
    return subprocess.run([BIN / "pytest", "test_it.py", *options], cwd=folder, capture_output=True, text=True)


def steps(*names):
    return {"scenario": {"test_sequence": list(names)}}


@pytest.mark.parametrize(
    ("files", "config"),
    [
        ({"verify.yml": VERIFY}, {}),
        ({"side_effect.yml": VERIFY}, TESTINFRA),
        ({"side_effect.yml": "- ansible.builtin.import_playbook: a/b.yml", "a/b.yml": VERIFY}, TESTINFRA),
        ({"verify.yml": VERIFY + "\n  vars: {a: !vault x}"}, TESTINFRA | steps("converge", "side_effect verify.yml")),
    ],
)
def test_a_scenario_that_verifies_gets_one_baseline_in_converge(scenario, files, config, tmp_path):
    current = scenario(files | {"converge.yml": "- import_playbook: aftermath.lab.baseline"}, config)
    sequence.check_baseline(current)
    current.remember("verify", RunFolder(tmp_path))
    with pytest.raises(InputError, match="second baseline"):
        sequence.check_baseline(current)


@pytest.mark.parametrize(
    ("files", "config"),
    [
        ({}, {}),
        ({"verify.yml": f"# {VERIFY}\n- import_playbook: verify.yml"}, {}),
        ({"verify.yml": VERIFY}, TESTINFRA),
        ({"verify.yml": VERIFY}, {"verifier": {"enabled": False}}),
        ({"side_effect.yml": VERIFY}, TESTINFRA | steps("prepare", "converge", "verify")),
        ({"side_effect.yml": VERIFY}, steps("prepare", "side_effect", "converge")),
    ],
)
def test_a_scenario_that_would_not_verify_is_refused(scenario, files, config):
    with pytest.raises(InputError, match="would pass unchecked"):
        sequence.check_baseline(scenario(files, config))


def test_what_belongs_to_earlier_instances_or_an_earlier_converge_does_not_count(scenario, tmp_path):
    current, run = scenario({}), judged(tmp_path / "run")
    assert current.fresh_run() is None
    current.remember("verify", run)
    assert current.fresh_run() == run
    os.utime(current.state_file, (2**32, 2**32))
    assert current.fresh_run() is None
    sequence.check_verify(current, run)
    current.state_file.write_text("run_uuid: two")
    with pytest.raises(InputError, match="no baseline of these instances"):
        sequence.check_verify(current, run)


def test_tests_that_never_use_the_fixture_do_not_pass_unchecked(scenario, tmp_path):
    scenario({}).remember("verify", RunFolder(tmp_path / "run"))
    done = run_pytest(tmp_path, "def test_it(): pass")
    assert done.returncode == 1
    assert "has not run aftermath.lab.verify" in done.stdout + done.stderr


def test_the_fixture_outside_molecule_needs_a_folder(tmp_path):
    judged(tmp_path / "run")
    test = "def test_it(aftermath): assert [it.subject for it in aftermath.changes] == ['/tmp/x']"
    assert run_pytest(tmp_path, test, "--aftermath-run=run").returncode == 0
    assert "needs --aftermath-run" in run_pytest(tmp_path, test).stdout


def test_one_hosts_share(tmp_path):
    run = Run.read(judged(tmp_path).path)
    assert [(it.node, it.subject) for it in (*run.on("a").findings, *run.on("a").changes)] == [("a", "/tmp/x")] * 2
    assert run.on("b").findings == run.on("b").changes == []
    with pytest.raises(pytest.fail.Exception, match="no host 'c'"):
        run.on("c")


def test_what_was_not_seen_is_never_an_empty_list(tmp_path):
    run = Run.read(judged(tmp_path, omitted=1, gaps=[Gap(node="b", subject="files", reason="cut off")]).path)
    assert len(run.on("a").findings) == 1
    with pytest.raises(pytest.fail.Exception, match="Could not observe files on b"):
        _ = run.findings
    with pytest.raises(pytest.fail.Exception, match="more changes"):
        _ = run.on("a").changes
    with pytest.raises(InputError, match="ended in an error"):
        Run.read(judged(tmp_path, outcome="error").path)


def test_the_plugin_imports_nothing_heavy():
    script = f"import sys, {plugin.__name__}; print({{'ansible', 'pydantic', 'yaml'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
