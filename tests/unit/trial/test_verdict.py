from datetime import UTC, datetime

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge import store as judging
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Finding, Gap
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Requirement, Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Setup, Trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import folder, verdict

SETUP = Setup(version="0", started=datetime.now(UTC).isoformat())


def finding(severity, waived=None):
    return [Finding(rule="residue.file", severity=severity, node="n", subject="/x", message="", waived=waived)]


@pytest.fixture
def run(tmp_path):
    run = RunFolder(tmp_path / "run")
    folder.claim_for_trial(run, Trial(kind="evaluate", setup=SETUP, fingerprint_key="00"))
    return run


@pytest.mark.parametrize(
    ("fail_on", "fields", "fails"),
    [
        ("never", {"outcome": "error"}, True),
        ("never", {"findings": finding("high"), "gaps": [Gap(subject="files", reason="")]}, False),
        ("medium", {"findings": finding("low")}, False),
        ("medium", {"findings": finding("medium")}, True),
        ("medium", {"findings": finding("high", waived="known")}, False),
        ("info", {"findings": finding("info")}, True),
        ("high", {"gaps": [Gap(subject="files", reason="")]}, True),
        ("high", {"requirements": [Requirement(id="a", text="", after=True, rebooted=False)]}, True),
        ("high", {"requirements": [Requirement(id="a", text="", after=True, rebooted=None)]}, False),
    ],
)
def test_what_fails_the_play(fail_on, fields, fails):
    result = Result(**{"outcome": "side_effects", "setup": SETUP, **fields})
    assert bool(verdict.failure(result, fail_on)) is fails


def test_a_judge_that_crashes_still_leaves_a_result(run, monkeypatch):
    monkeypatch.setattr(judging, "judge_and_store", lambda run: 1 / 0)
    verdict.write_result(run, ["The lab broke."])
    result = Result.read(run.result_file)
    assert result.outcome == "error"
    assert result.error == "The lab broke. Judging failed: ZeroDivisionError: division by zero"
    assert {path.name for path in run.path.iterdir()} == {"junit.xml", "report.html", "result.json", "trial.json"}


def test_times_noted_aside_count_once_and_only_since_the_start(run, monkeypatch):
    trial = run.read_trial()
    trial.setup.started = "1970-01-01T00:01:40+00:00"
    clock = iter([10, 20, 101, 104, 100, 105])
    monkeypatch.setattr(folder, "time", type("Clock", (), {"time": lambda: next(clock)}))
    for _ in range(3):
        with folder.timed_aside(run, "snapshots"):
            pass
    folder.collect_times(run, trial)
    assert trial.timings == {"snapshots": 5}


def test_stages_that_overlap_count_once(run, monkeypatch):
    clock = iter([100, 101, 104, 105, 110, 112])
    monkeypatch.setattr(folder, "time", type("Clock", (), {"time": lambda: next(clock)}))
    first, second = folder.timed(run, "snapshots"), folder.timed(run, "snapshots")
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
    with folder.timed(run, "snapshots"):
        pass
    assert run.read_trial().timings == {"snapshots": 5 + 2}
