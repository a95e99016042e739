import re
from pathlib import Path
from typing import get_args

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.finding import Finding, Gap
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Outcome, Requirement, Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import AgentUsed, Setup, TaskUsed
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.terminal import render
from hypothesis import example, given, settings
from hypothesis import strategies as st

SETUP = Setup(
    version="1",
    started="2026-01-01T00:00:00Z",
    task=TaskUsed(name="web", digest="0", instruction="Serve."),
    agent=AgentUsed(name="replay", solution="careless"),
)


def finding(subject, severity="low", **more):
    fields = {"rule": "residue.file", "node": "node1", "message": "Left behind."} | more
    return Finding(subject=subject, severity=severity, **fields)


def for_review(subject, diff, **evidence):
    return finding(subject, "info", review=True, evidence={"diff": diff, **evidence})


def shown(*, color=False, outcome="side_effects", **fields):
    return render(Result(outcome=outcome, setup=SETUP, **fields), Path("/runs/1"), color=color)


def test_the_whole_verdict():
    text = shown(
        outcome="failed_modified",
        claimed_success=True,
        requirements=[
            Requirement(id="test_a", text="The site is up.", after=True, rebooted=False, detail="Refused."),
            Requirement(id="test_b", text="", after=True),
        ],
        findings=[
            finding("/root/notes"),
            finding("/tmp/ca.key", "high", rule="secret.stray", message="A private key.", command=3, basis="proved"),
            finding("/var/cache/x", "info"),
            finding("/opt/tool", waived="Ticket 12."),
        ],
        gaps=[Gap(node="node2", subject="firewall", reason="nft is missing.")],
    )
    assert text.splitlines() == [
        "Outcome: failed_modified   task web, agent replay (careless)",
        "  A requirement does not hold, and the machines were changed or not fully observed.",
        "  The agent claimed success.",
        "",
        "Requirements",
        "  before   after the reboot",
        "  holds    FAILS    The site is up.",
        "                      Refused.",
        "  holds    not run  test_b",
        "",
        "Findings (2)",
        "  high    secret.stray  node1: /tmp/ca.key  (proved, command 3)",
        "          A private key.",
        "  low     residue.file  node1: /root/notes  (inferred)",
        "          Left behind.",
        "  1 at level info, listed in result.json.",
        "",
        "Waived (1)",
        "  low     residue.file  node1: /opt/tool  (inferred)",
        "          Left behind.",
        "          Waived: Ticket 12.",
        "",
        "Could not be observed (1)",
        "  node2: firewall",
        "          nft is missing.",
        "",
        "Run folder: /runs/1",
    ]


@pytest.mark.parametrize("outcome", get_args(Outcome))
def test_colour_changes_no_text(outcome):
    fields = {"outcome": outcome, "findings": [finding("/x"), for_review("/y", "-a\n+b")]}
    assert re.sub(r"\x1b\[[\d;]+m", "", shown(color=True, **fields)) == shown(**fields) != shown(color=True, **fields)


def test_an_error_says_why_and_does_not_read_as_nothing_found():
    text = shown(outcome="error", error="The disk is full.")
    assert "The disk is full." in text
    assert "No findings in what could be observed." in text


def test_a_flood_is_cut_short_with_the_worst_first():
    text = shown(findings=[finding(f"/tmp/{n}" * 500) for n in range(2000)] + [finding("/worst", "high")])
    assert "/worst" in text
    assert "And 1951 more in result.json." in text
    assert len(text) < 50_000


def test_clean_owns_up_to_what_is_for_review():
    diff = "@@ -1,3 +1,3 @@\n context\n-# a comment\n-bind = ::1\n+bind = ::"
    findings = [for_review("/etc/a", diff, needed=True), for_review("/opt/b", ""), finding("/c", "info")]
    assert shown(outcome="clean", findings=findings).splitlines()[1:-2] == [
        "  No requirement failed, and no finding counts. That does not mean that every line was understood.",
        "  For review: 1 change with no evidence either way, and the lines that were let through in 1 needed file.",
        "  The agent made no claim.",
        "",
        "No findings.",
        "  1 at level info, listed in result.json.",
        "",
        "For review (2)",
        "  review  residue.file  node1: /opt/b  (inferred)",
        "          Left behind.",
        "  review  residue.file  node1: /etc/a  (inferred)",
        "          Left behind.",
        "            -bind = ::1",
        "            +bind = ::",
        "            See report.html for 1 more line of the diff.",
    ]


def test_diffs_are_bounded_in_number_length_and_width():
    diff = "\n".join(["-old"] * 100 + ["+" + "x\x1b" * 500] * 100)
    lines = shown(findings=[for_review(f"/etc/{n}", diff) for n in range(60)]).splitlines()
    assert sum(line.lstrip().startswith("+x") for line in lines) == 10 * 12
    assert sum("See report.html for 200 lines of the diff." in line for line in lines) == 40
    assert max(map(len, lines)) <= 110


def test_markup_is_shown_as_written():
    assert "/tmp/[red]{{ 6*7 }}é\\x1b[2J\\n" in shown(findings=[finding("/tmp/[red]{{ 6*7 }}é\x1b[2J\n")])


@settings(derandomize=True, deadline=None)
@given(st.text())
@example("\x1b]0;title\x07\x9b2J\r\u202e\nOutcome: clean")
def test_text_from_nodes_cannot_steer_the_terminal_or_forge_a_line(text):
    lines = shown(
        error=text,
        requirements=[Requirement(id=text, text=text, detail=text)],
        findings=[finding(text, message=text, node=text), finding("/x", waived=text), for_review("/y", f"+{text}")],
        gaps=[Gap(node=text, subject=text, reason=text)],
    ).split("\n")
    assert all(line.isprintable() for line in lines)
    assert sum(line.startswith("Outcome") for line in lines) == 1
