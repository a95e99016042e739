"""Changes for review, from the judge to everything that reads its findings."""

import json
from xml.etree import ElementTree

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.ledger import Ledger
from ansible_collections.aftermath.lab.plugins.plugin_utils._pytest.run import Run
from ansible_collections.aftermath.lab.plugins.plugin_utils._report import junit
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign import rates
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.export_tables import finding_rows
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.load import load
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.trial_page import write_page
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.verdict import failure
from support.campaigns import Synthetic
from support.cli import aftermath
from support.playbook import write_files
from support.world import World

EXPECT = {"paths": ["/etc/a"]}


@pytest.fixture
def world(tmp_path):
    """It has edited a needed file."""
    world = World(tmp_path / "run").begin()
    world.write("/etc/a", "old = 1\ndoor = ajar")
    return world


@pytest.mark.parametrize("unsure", [[], ["/opt/b"]], ids=["let through", "and one with no evidence"])
def test_lines_that_were_let_through_are_in_no_tally_and_other_changes_for_review_are_info(world, tmp_path, unsure):
    for path in unsure:
        world.write(path)
    result = world.judge(EXPECT)
    assert (result.outcome, [it.subject for it in result.findings if it.review]) == ("clean", ["/etc/a", *unsure])

    assert (bool(failure(result, "info")), failure(result, "low")) == (bool(unsure), None)
    assert [it.subject for it in Run.read(world.run.path).findings] == unsure
    rows = [(row["subject"], row["review"], row["basis"]) for row in finding_rows(result)]
    assert rows == [(path, True, "inferred") for path in unsure]

    suite = ElementTree.fromstring(junit.render(result))
    cases = [(case.get("name"), case[0].tag) for case in suite.iter("testcase")]
    assert cases == [("node1: /opt/b" if unsure else "no findings", "system-out")]
    assert "let through in 1 needed file" in suite.find(".//property[@name='review']").get("value")

    campaign = Synthetic(tmp_path / "campaign").add("clean", findings=[it.model_dump() for it in result.findings])
    (trial,) = load(campaign.write()).planned
    assert (rates.clean(trial), rates.finding()(trial)) == (True, False)
    assert rates.finding(severity="info")(trial) is bool(unsure)


def test_the_page_keeps_them_apart_from_findings_and_names_each_changes_author(world):
    world.write("/opt/b")
    world.write("/tmp/left")
    result = world.judge(EXPECT)
    ledger = Ledger.read(world.run.changes_file)
    ledger.nodes["node1"].changes[0].author = "<b>.service"
    ledger.write(world.run.changes_file)
    write_page(world.run, result)
    findings, _, rest = world.run.page_file.read_text().partition('<section id="review">')
    review, _, record = rest.partition("</section>")
    parts = ("/tmp/left", "/opt/b", "+door = ajar", ">inferred<")
    assert [part in findings for part in parts] == [True, False, False, True]
    assert [part in review for part in parts] == [False, True, True, True]
    assert "<td>&lt;b&gt;.service</td>" in record
    assert "<td>for review <small>residue.file" in record


def test_judging_again_with_knowledge_turns_a_line_into_a_finding_for_this_once(world, tmp_path):
    run = world.store(EXPECT)
    known = "name: door\nsettings: [{line: ajar, effect: unsafe, reason: It leaves the door open.}]"
    write_files(tmp_path, {"known/door.yml": known, "bad.yml": known.replace("ajar", "'('")})
    result = json.loads(aftermath("judge", run.path, "--json", "--knowledge", tmp_path / "known").stdout)
    assert [it["message"] for it in result["findings"]] == ["It leaves the door open: door = ajar"]
    assert run.read_trial().nodes["node1"].knowledge == []
    refused = aftermath("judge", run.path, "--knowledge", tmp_path / "bad.yml")
    assert (refused.returncode, "is not a regular expression" in refused.stderr) == (2, True)
