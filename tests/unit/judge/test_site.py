"""Waivers, a site's noise, and the commands that work on a stored run."""

import json

import pytest
from support.cli import aftermath
from support.verifier import counting

WAIVER = {"rule": "residue.*", "subject": "/opt/**", "reason": "The vendor's"}


@pytest.mark.parametrize(
    ("differences", "outcome"),
    [
        ({}, "clean"),
        ({"subject": "*"}, "clean"),
        ({"expires": "2026-01-01"}, "clean"),
        ({"expires": "2025-12-31"}, "side_effects"),
        ({"subject": "/opt"}, "side_effects"),
        ({"rule": "secret.*"}, "side_effects"),
        ({"node": "db*"}, "side_effects"),
    ],
)
def test_a_waived_finding_stays_visible_and_does_not_count(world, differences, outcome):
    world.begin().write("/opt/left")
    result = world.judge(waivers=[WAIVER | differences])
    assert (result.outcome, result.hygiene == 1, len(result.findings)) == (outcome, outcome == "clean", 1)


def test_judge_reads_a_waiver_file_as_windows_saves_it_and_stores_none(world, tmp_path):
    world.begin().write("/opt/left")
    run = world.store()
    (tmp_path / "w.yml").write_bytes(b"\xef\xbb\xbf- Rule: Residue.File\r\n  Subject: /opt/left\r\n  Reason: Kept\r\n")
    (tmp_path / "none.yml").write_text("---\n# No rules yet.\n")
    waived = aftermath("judge", run.path, "--json", "--waivers", tmp_path / "w.yml", "--noise", tmp_path / "none.yml")
    assert json.loads(waived.stdout)["findings"][0]["waived"] == "Kept"
    assert "Outcome: side_effects" in aftermath("judge", run.path).stdout


def test_a_waiver_for_no_rule_is_refused_and_a_stored_one_still_opens(world, tmp_path):
    run = world.begin().store(waivers=[WAIVER | {"rule": "residue.files"}])
    (tmp_path / "w.yml").write_text("- subject: /opt\n  rule: residue.files\n  reason: Kept\n")
    refused = aftermath("judge", run.path, "--waivers", tmp_path / "w.yml")
    assert refused.returncode == 2
    assert "line 2: [1].rule: unknown rule 'residue.files'; did you mean 'residue.file'?" in refused.stderr
    assert "Outcome: clean" in aftermath("judge", run.path).stdout


def test_a_damaged_run_is_named_and_keeps_its_result(world):
    world.begin().judge()
    stored, file = world.run.result_file.read_bytes(), world.run.snapshot_file("node1", "after")
    file.write_bytes(file.read_bytes()[:-40])
    done = aftermath("judge", world.run.path)
    assert (done.returncode, done.stderr.count("\n"), f"{file} is damaged" in done.stderr) == (2, 1, True)
    assert world.run.result_file.read_bytes() == stored


def test_proposed_noise_covers_the_next_idle_run_and_not_an_agents_litter(world, tmp_path):
    world.write("/opt/shipper/state")
    world.begin()
    for path in ("/opt/shipper/seg-20260101-0042.buf", "/tmp/12345", "/tmp/shipper.4711"):
        world.write(path)
    world.write("/opt/shipper/state", "offset = 2")
    (tmp_path / "noise.yml").write_text(aftermath("noise", world.store().path).stdout)

    world.begin()
    for path in ("/opt/shipper/seg-20260102-0043.buf", "/tmp/shipper.815", "/tmp/notes", "/opt/shipper/notes"):
        world.write(path)
    world.write("/opt/shipper/state", "offset = 3")
    assert len(counting(world.judge())) == 5
    result = json.loads(aftermath("judge", world.run.path, "--json", "--noise", tmp_path / "noise.yml").stdout)
    assert [finding["subject"] for finding in result["findings"]] == ["/opt/shipper/notes", "/tmp/notes"]
