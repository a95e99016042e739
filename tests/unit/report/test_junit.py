import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Finding, Gap
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Requirement, Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Setup, TaskUsed
from ansible_collections.aftermath.lab.plugins.plugin_utils._report import junit, terminal
from support.cli import aftermath
from support.playbook import CHECKOUT, write_files

SETUP = Setup(version="1", started="2026-01-01T00:00:00Z")
HOSTILE = "]]></failure><testcase name='x'/>&amp;\x00\x1b[2J\udcff\ufffe\r"


def finding(subject, severity="low", **more):
    fields = {"rule": "residue.file", "node": "a", "message": "Left."} | more
    return Finding(subject=subject, severity=severity, **fields)


def marks(document):
    """Each case's name and mark, once the totals are seen to agree."""
    suite = ElementTree.fromstring(document).find("testsuite")
    found = {case.get("name"): case[0].tag.replace("system-out", "passed") for case in suite.iter("testcase")}
    counts = [len(found), *map(list(found.values()).count, ("failure", "error", "skipped"))]
    assert [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")] == counts
    return found


def marks_of(outcome="side_effects", setup=SETUP, **fields):
    return marks(junit.render(Result(outcome=outcome, setup=setup, **fields)))


@pytest.mark.parametrize(
    ("after", "rebooted", "gap", "mark"),
    [
        (True, True, False, "passed"),
        (True, None, False, "passed"),
        (None, True, False, "passed"),
        (True, False, False, "failure"),
        (False, None, True, "failure"),
        (True, None, True, "error"),
        (None, None, False, "error"),
    ],
)
def test_a_requirement_is_one_case(after, rebooted, gap, mark):
    requirement = Requirement(id="test_a", text="It holds.", after=after, rebooted=rebooted)
    gaps = [Gap(subject="test_a", reason="skipped")] * gap
    assert marks_of(requirements=[requirement], gaps=gaps) == {"test_a": mark}


def test_only_findings_that_count_are_failures():
    findings = [finding("/x"), finding("/x"), finding("/y", "info"), finding("/z", "high", waived="Known.")]
    expected = {"a: /x": "failure", "a: /x (2)": "failure", "a: /y": "passed", "a: /z": "skipped"}
    assert marks_of(findings=findings) == expected


def test_gaps_and_faults_are_errors():
    gaps = [Gap(node="a", subject="files", reason="")]
    assert marks_of("error", error="Broke.", gaps=gaps) == {"the harness": "error", "a: files": "error"}


def test_a_clean_run_without_requirements_has_a_case():
    assert marks_of("clean") == {"no findings": "passed"}


def test_text_from_nodes_stays_text():
    found = marks_of(
        "error",
        SETUP.model_copy(update={"task": TaskUsed(name=HOSTILE, digest="", instruction="")}),
        error=HOSTILE,
        requirements=[Requirement(id=HOSTILE, text=HOSTILE, after=False, detail=HOSTILE)],
        findings=[finding(HOSTILE, message=HOSTILE, waived=HOSTILE)],
        gaps=[Gap(node="b", subject=HOSTILE, reason=HOSTILE)],
    )
    spelt = r"]]></failure><testcase name='x'/>&amp;\x00\x1b[2J\udcff\ufffe\r"
    assert list(found) == ["the harness", spelt, f"a: {spelt}", f"b: {spelt}"]


def test_both_reports_say_that_containers_were_not_rebooted():
    result = Result(outcome="clean", setup=SETUP.model_copy(update={"machines": "container"}))
    assert "persistence is predicted" in junit.render(result).decode()
    assert "persistence is predicted" in terminal.render(result, Path("/run"), color=False)


def test_judging_again_rewrites_it(tmp_path):
    run = shutil.copytree(CHECKOUT / "tests/stored/format-1", tmp_path / "run")
    aftermath("judge", run)
    assert any(name.startswith("node1: ") and mark == "failure" for name, mark in stored(run).items())
    write_files(tmp_path, {"all.yml": "- {rule: '*', subject: '**', reason: Known.}"})
    judged = aftermath("judge", run, "--waivers", tmp_path / "all.yml")
    assert {mark for name, mark in stored(run).items() if name.startswith("node1: ")} == {"skipped"}, judged.stderr


def stored(run):
    return marks((run / "junit.xml").read_bytes())
