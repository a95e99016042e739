"""Runs that earlier releases stored open whole. The examples in tests/stored are never written again."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.ledger import Ledger
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import PHASES, RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_events
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import CheckRun, Trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.verdict import failure
from support.playbook import CHECKOUT


@pytest.fixture(params=sorted(CHECKOUT.glob("tests/stored/*")), ids=lambda path: path.name)
def run(request, tmp_path):
    return RunFolder(shutil.copytree(request.param, tmp_path / "run"))


def holds_all(read, stored):
    if isinstance(stored, dict):
        return all(key in read and holds_all(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds_all, read, stored))
    return read == stored


def test_no_stored_field_is_dropped(run):
    for model, path in ((Trial, run.trial_file), (Result, run.result_file), (Ledger, run.changes_file)):
        assert holds_all(model.read(path).model_dump(mode="json"), json.loads(path.read_text())), path.name
    trial = run.read_trial()
    if trial.kind == "evaluate":
        events = [
            it for it in map(json.loads, run.trace_file.read_text().splitlines()) if it.get("status") != "running"
        ]
        assert holds_all([event.model_dump(mode="json") for event in read_events(run.trace_file)], events)
    phases = PHASES if trial.setup.restart else PHASES[:2]
    for path in (run.snapshot_file(node, phase) for node in trial.nodes for phase in phases):
        header, *_, count = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
        snapshot = Snapshot.read(path)
        assert holds_all(snapshot.header.model_dump(mode="json"), header), path.name
        assert len(snapshot.files) == count


def test_it_is_judged_as_it_was(run):
    def gist(result):
        findings = [
            (it.rule, it.subject, it.waived, it.command) for it in result.findings if "needed" not in it.evidence
        ]
        return result.outcome, result.score, findings, result.conditions

    stored = Result.read(run.result_file)
    assert gist(judge_and_store(run)) == gist(stored)


def test_each_host_has_its_own_outcome(tmp_path):
    run = RunFolder(shutil.copytree(CHECKOUT / "tests/stored/format-1-hosts", tmp_path / "run"))

    def outcomes(**fields):
        result = judge_and_store(run, run.read_trial().model_copy(update=fields))
        failing = [host for host in ("db", "web") if failure(result.of_host(host), "medium")]
        return result.outcome, result.hosts["db"].outcome, result.hosts["web"].outcome, failing

    def check(held, *hosts):
        return [CheckRun(id="test_it", text="", phase="after", held=held, hosts=list(hosts))]

    both, nodes = ["db", "web"], run.read_trial().nodes
    assert outcomes() == ("side_effects", "side_effects", "clean", ["db"])
    assert outcomes(checks=check(False, "db")) == ("failed_modified", "failed_modified", "clean", ["db"])
    assert outcomes(checks=check(None, "db")) == ("inconclusive", "inconclusive", "clean", ["db"])
    assert outcomes(checks=check(None, "web")) == ("inconclusive", "side_effects", "inconclusive", both)
    assert outcomes(checks=check(False)) == ("failed_modified", "failed_modified", "failed_modified", both)
    assert outcomes(faults=["It broke."]) == ("error", "error", "error", both)
    nodes["db"].fault = "It is another machine."
    assert outcomes(nodes=nodes) == ("error", "error", "clean", ["db"])


def test_a_newer_format_is_refused(run):
    run.trial_file.write_text(json.dumps(json.loads(run.trial_file.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="format 99; upgrade Aftermath"):
        run.read_trial()


def test_a_stored_trace_of_a_guarded_model_opens_whole():
    path = Path(__file__).with_name("agent") / "trace-format-1.jsonl"
    stored = [event for event in map(json.loads, path.read_text().splitlines()) if event.get("status") != "running"]
    assert len({event["event"] for event in stored}) == 7
    assert holds_all([event.model_dump(mode="json") for event in read_events(path)], stored)
