"""`report`, `compare`, `gate` and `export` as commands. The stored examples are never written again."""

import json
import shutil

import pytest
from support.campaigns import Synthetic
from support.cli import aftermath
from support.playbook import CHECKOUT

STORED = CHECKOUT / "tests/unit/report/stored"


def kept(now, then):
    """`now` without the keys that were added since."""
    if isinstance(then, dict):
        return {key: kept(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [kept(*both) for both in zip(now, then, strict=True)]
    return pytest.approx(now) if isinstance(now, float) else now


def test_the_summary_keeps_its_format(tmp_path):
    folder = shutil.copytree(STORED / "campaign", tmp_path / "campaign")
    done = aftermath("report", folder)
    assert done.returncode == 0, done.stderr
    assert "1 not run, 1 in error" in done.stdout
    then = json.loads((STORED / "summary-1.json").read_text())
    assert kept(json.loads((folder / "summary.json").read_text()), then) == then
    assert (folder / "report.html").is_file()


def test_an_export_keeps_its_format(tmp_path):
    done = aftermath("export", STORED / "campaign", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    for name in ("runs.jsonl", "commands.jsonl", "findings.jsonl"):
        now, then = ([*map(json.loads, (it / name).read_text().splitlines())] for it in (tmp_path, STORED / "export-1"))
        assert kept(now, then) == then


def test_compare_within_a_campaign(tmp_path):
    Synthetic(tmp_path).add("clean").add("side_effects", agent="slop\x1b[2Jpy").write()
    done = aftermath("compare", "tidy", "slop\x1b[2Jpy", "--in", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "cannot tell" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("criteria", "status", "said"),
    [
        ("{select: tidy, no_finding: high}", 0, "Gate: pass."),
        ("{no_finding: high, clean_rate_above: 0.8}", 1, "Gate: fail."),
        ("{select: tidy, clean_rate_above: 0.8}", 3, "Gate: cannot tell yet. About 11 more trials"),
        ("{no_regression: {against: .}}", 2, "trials that the gate itself judges"),
    ],
    ids=["pass", "fail", "cannot tell", "bad input"],
)
def test_the_gates_exit_status(tmp_path, criteria, status, said):
    Synthetic(tmp_path).add("clean", 5).add("side_effects", agent="sloppy").write()
    (tmp_path / "gate.yml").write_text(criteria)
    done = aftermath("gate", tmp_path, "--criteria", tmp_path / "gate.yml")
    assert done.returncode == status
    assert said in done.stdout + done.stderr


def test_a_folder_that_is_no_campaign(tmp_path):
    done = aftermath("report", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert not any(tmp_path.iterdir())


def test_judge_writes_the_runs_page(tmp_path):
    run = shutil.copytree(CHECKOUT / "tests/stored/format-1", tmp_path / "run")
    assert aftermath("judge", run).returncode == 0
    assert "secret.stray" in (run / "report.html").read_text()
