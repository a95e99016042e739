"""The verdict on recordings of real runs. After a change that is meant, `tests/recordings/record.py` writes it anew."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge import node
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.rules import RULES, check_of
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Reboot
from support.cases import cases
from support.corpus import mark, scenes
from support.recordings import load, verdict_of, verdicts, write_run

SCENES = {scene.name: scene for scene in scenes()}
CASES = {case.name: case for case in cases()}
NEVER_RETURNED = {"never-returned": {"outcome": "failed_modified", "findings": ["damage.boot high node1 node1"]}}
VERDICTS = NEVER_RETURNED | verdicts()


@pytest.fixture(scope="module")
def recordings():
    return load()


@pytest.fixture
def unpack(recordings, tmp_path):
    def unpacked(name):
        if name not in NEVER_RETURNED:
            return write_run(recordings[name], tmp_path)
        run = write_run(recordings["redis-tidy"], tmp_path)
        with run.editing_trial() as trial:
            trial.nodes["node1"].reboot = Reboot(returned=False, seconds=300)
            trial.checks = [it.model_copy(update={"held": it.phase == "after"}) for it in trial.checks]
        return run

    return unpacked


def test_every_scene_and_case_is_recorded(recordings):
    assert recordings.keys() == verdicts().keys() == SCENES.keys() | CASES.keys()


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(name, unpack):
    run = unpack(name)

    result = judge(run)

    # The labels come first: writing the verdicts anew does not satisfy them.
    if name in SCENES:
        assert mark(SCENES[name], run, result).faults == []
    if name in CASES:
        assert CASES[name].faults(result) == []
    assert verdict_of(result) == VERDICTS[name]


@pytest.mark.parametrize("rule", RULES)
def test_a_verdict_changes_when_a_rule_is_switched_off(rule, unpack, monkeypatch):
    showing = [name for name, it in VERDICTS.items() if any(line.startswith(f"{rule} ") for line in it["findings"])]
    assert showing, f"no recording has a finding of {rule}"
    monkeypatch.setattr(node, "check_of", lambda name: (lambda _: ()) if name == rule else check_of(name))

    assert verdict_of(judge(unpack(showing[0]))) != VERDICTS[showing[0]]
