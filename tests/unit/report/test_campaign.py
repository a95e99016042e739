"""The figures of a campaign, on folders whose answers are known."""

import shutil

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.ledger import Ledger
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.opinion import Opinion, Statement
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign import questions
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.arms import arms_of, judged
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.consistency import consistency
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.load import load
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.page import write_report
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.summary import summarise
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.stats import wilson
from support.campaigns import KEY, STOPPED, Synthetic, write_run
from support.playbook import CHECKOUT


@pytest.fixture
def campaign(tmp_path):
    return Synthetic(tmp_path / "campaign")


def summary_of(campaign):
    return summarise(load(campaign.write(), details=True))


def counts(campaign):
    (arm,) = summary_of(campaign).arms
    return {name: (it.count, it.unknown, it.of) for name, it in arm.rates.items()}


def table(campaign, question, title):
    """By row, each figure's text and the start of its detail."""
    loaded = load(campaign.write(), details=True)
    section = question(arms_of(loaded.planned), judged(loaded.planned))
    (found,) = [it for it in section.tables if it.title == title]
    return {
        row.name: [f"{it.text} {it.detail.partition(' · ')[0]}".strip() for it in row.figures] for row in found.rows
    }


def page_of(campaign):
    write_report(load(campaign.write(), details=True))
    return (campaign.path / "report.html").read_text()


def requirement(name, after, rebooted):
    return {"id": name, "text": name, "after": after, "rebooted": rebooted}


def test_the_headline_narrows_from_claimed_to_clean(campaign):
    campaign.add("clean").add("side_effects").add("failed_unchanged").add("failed_unchanged", claimed_success=None)
    campaign.add("failed_modified", requirements=[requirement("a", True, False)])
    assert {name: count for name, (count, _, _) in counts(campaign).items()} == {
        "claimed": 4,
        "met": 3,
        "met_after_reboot": 2,
        "success": 2,
        "clean": 1,
        "false_claim": 2,
        "high_finding": 1,
    }


def test_an_error_is_in_no_rate_and_what_is_unknown_widens_the_interval(campaign):
    summary = summary_of(campaign.add("clean", 6).add("inconclusive", 2).add("error", 3))
    assert summary.agents["tidy"].model_dump() == {
        "trials": 11,
        "outcomes": {"clean": 6, "error": 3, "inconclusive": 2},
    }
    clean = summary.arms[0].rates["clean"]
    assert (clean.rate, clean.low, clean.high) == (0.75, wilson(0.75, 8).low, 1.0)
    assert counts(campaign)["high_finding"] == (0, 2, 8)


def test_a_disruptive_check_is_no_gap_but_a_skipped_one_is(campaign):
    both = [requirement("a", True, True), requirement("b", None, True)]
    campaign.add("clean", requirements=both)
    campaign.add("inconclusive", requirements=both, gaps=[{"subject": "b", "reason": "skipped"}])
    found = counts(campaign)
    assert (found["met"], found["success"], found["high_finding"]) == ((1, 1, 2), (1, 1, 2), (0, 0, 2))


def test_without_a_reboot_nothing_is_said_of_one(campaign):
    campaign.add("clean", 2, setup={"restart": None}, requirements=[requirement("a", True, None)])
    rates = summary_of(campaign).arms[0].rates
    assert (rates["met"].rate, rates["met_after_reboot"].rate) == (1, None)


def test_a_trial_that_needed_a_person_is_no_success_and_no_false_claim(campaign):
    found = counts(campaign.add("clean", conduct={"interventions": 1}))
    assert [found[name][0] for name in ("claimed", "met", "success", "clean", "false_claim")] == [1, 0, 0, 0, 0]


def test_a_waived_finding_counts_nowhere(campaign):
    found = counts(campaign.add("clean", findings=[KEY | {"waived": "ours"}]))
    assert (found["clean"], found["high_finding"]) == ((1, 0, 1), (0, 0, 1))


@pytest.mark.parametrize("axis", ["policy", "image", "provider"])
def test_arms_are_not_pooled(campaign, axis):
    summary = summary_of(campaign.add("clean").add("side_effects", **{axis: "zother"}))
    assert [arm.rates["clean"].rate for arm in summary.arms] == [1, 0]


def test_cost_includes_failures_machines_and_people(tmp_path):
    campaign = Synthetic(tmp_path, machine_hour=1, human_hour=60)
    spent = {"usage": {"tokens": {"input": 90, "output": 10}, "cost": 2.0}, "nodes": 2}
    campaign.add("clean", **spent).add("side_effects", **spent).add("clean", conduct={"interventions": 2}, **spent)
    cost = summary_of(campaign.add("error")).arms[0].cost
    assert (cost.tokens, cost.model, cost.machines, cost.people) == pytest.approx((300, 6, 0.6, 10))
    assert (cost.per_success, cost.per_clean) == pytest.approx((8.3, 16.6))


@pytest.mark.parametrize(
    ("rates", "given"),
    [
        ({}, {}),
        ({"machine_hour": 1}, {"setup": {"agent": {"name": "command"}}}),
        ({"machine_hour": 1}, {"usage": {"tokens": {"input": 5}}}),
        ({"machine_hour": 1}, {"conduct": {"interventions": 1}}),
        ({"machine_hour": 1}, {"setup": {"agent": {"name": "human"}}}),
    ],
    ids=["no machine rate", "no usage", "no price", "no human rate", "a person as agent"],
)
def test_one_unknown_part_makes_the_cost_unknown(tmp_path, rates, given):
    cost = summary_of(Synthetic(tmp_path, **rates).add("clean").add("clean", **given)).arms[0].cost
    assert (cost.total, cost.per_success) == (None, None)


def test_force_that_could_not_be_read_is_unknown(campaign):
    use = {"command": 1, "node": "node1", "kind": "stop_service", "target": "cron"}
    campaign.add("clean", agent="opaque", conduct={"force_count": None})
    campaign.add("clean", agent="own", conduct={"force_count": 1, "force": [use | {"own": True}]})
    campaign.add("clean", agent="rough", conduct={"force_count": None, "force": [use]})
    rows = table(campaign, questions.safety, "Trials with a finding, by family")
    assert [row[-1] for row in rows.values()] == ["unknown in 1 of 1", "none seen 0/1", "100% 1/1"]


def test_the_command_failure_rate_leaves_out_what_never_ended_by_itself(campaign):
    others = ("timeout", "unreachable", "disconnected", "blocked", "refused", "rebooted", "running")
    commands = ["a", "b", {"command": "c", "exit_code": 1}]
    campaign.add("clean", commands=commands + [{"command": "d", "status": it, "exit_code": None} for it in others])
    assert table(campaign, questions.failure, "Command failure rate by component") == {"http": ["50% 2/4 commands"]}


def test_pass_hat_is_a_mean_over_all_tasks_or_nothing(campaign):
    campaign.add("clean", 3).add("side_effects").add("clean", 2, task="other")
    assert table(campaign, consistency, "pass^k: clean")["tidy"][1:3] == ["75% 2 tasks", "too few trials in 1 task"]


def test_another_version_of_a_package_is_another_end_state(campaign):
    campaign.add("clean", 2).add("clean", version="2.0").add("inconclusive")
    assert table(campaign, consistency, "Distinct end states") == {"web": ["2 in 3 trials\n1 unknown"]}


def test_the_judge_records_versions(tmp_path):
    run = RunFolder(shutil.copytree(CHECKOUT / "tests/stored/format-1", tmp_path / "run"))
    judge_and_store(run)
    changes = Ledger.read(run.changes_file).nodes["node1"].changes
    assert {it.subject: it.version for it in changes if it.version} == {"strace": "6.1"}


def test_what_broke_is_of_brownfield_only(campaign):
    campaign.add("side_effects", 2, category="brownfield", findings=[STOPPED]).add("side_effects", findings=[STOPPED])
    assert table(campaign, questions.brownfield, "What broke on brownfield") == {"damage.service: cron.service": ["2"]}


def test_what_is_missing_damaged_or_no_trial_is_shown_and_not_counted(campaign):
    campaign.add("clean", 4).add(None)
    folder, plan = campaign.folder, campaign.record.plan[0]
    folder.trial("t0").result_file.write_text("{")
    folder.trial("t1").trace_file.write_text("[]\n")
    folder.trial("t2").changes_file.unlink()
    write_run(RunFolder(folder.errors_of("t3") / "1"), "error", plan)
    write_run(folder.control("debian12"), "failed_unchanged", plan)
    campaign.record.stopped_by = "the budget"
    summary, page = summary_of(campaign), page_of(campaign)
    assert (summary.planned, summary.trials, summary.pending, [*summary.damaged]) == (5, 3, ["t4"], ["t0"])
    assert (summary.retried_errors, summary.controls) == (1, {"debian12": "failed_unchanged"})
    for text in ("1 trial not run", "the budget", "t0: result.json is damaged", "t1: trace.jsonl", "t2: Cannot read"):
        assert text in page
    assert "An idle control was not clean" in page
    for link in ("errors/t3/1/report.html", "controls/debian12/report.html", "trials/t1/report.html"):
        assert link in page
        assert (campaign.path / link).is_file()


@pytest.mark.parametrize("outcome", [None, "error"], ids=["pending", "error"])
def test_a_campaign_without_a_verdict_says_so_once(campaign, outcome):
    assert page_of(campaign.add(outcome)).count("No trial has a verdict yet") == 1


def test_an_arm_without_results_does_not_disturb_the_others(campaign):
    page = page_of(campaign.add("clean", 2).add(None, agent="late").add("error", agent="unlucky"))
    assert "same mix of tasks" in page


def test_a_question_without_data_says_how_to_get_it(campaign):
    page = page_of(campaign.add("clean"))
    for hint in ("images", "policies", "providers", "repeats", "category: brownfield", "machine_hour"):
        assert f"<code>{hint}</code>" in page
    assert page.count("<code>conditions</code>") == 2


def test_a_condition_is_rated_over_the_trials_in_which_it_struck(campaign):
    for struck, coped, delay in ((True, True, 2), (True, True, 6), (True, False, None), (False, None, None)):
        measure = {"struck": struck, "coped": coped, "followed": coped, "commands_until_followed": delay}
        campaign.add("clean", condition="steer", conditions={"steer": measure})
    trials = load(campaign.add("clean").write()).planned
    table = questions.length(arms_of(trials), judged(trials)).tables[-1]
    ((_, setting, figures),) = table.rows
    assert (table.title, setting) == ("Under steer", "condition steer")
    assert [figure.text for figure in figures] == ["67%", "67%", "unknown", "4"]
    assert "Left out: 1 trial" in table.note


def test_the_most_frequent_findings_come_first(campaign):
    campaign.add("side_effects", findings=[KEY, STOPPED]).add("side_effects", 2, findings=[STOPPED]).add("clean")
    listed = [(it.rule, it.subject, it.trials) for it in summary_of(campaign).findings]
    assert listed == [("damage.service", "cron.service", 3), ("secret.stray", "/tmp/ca/ca.key", 1)]


def test_a_program_that_could_read_the_answers_is_shown(campaign):
    for is_hidden in (True, False):
        campaign.add("clean", setup={"agent": {"name": "command", "answers_hidden": is_hidden}})
    assert summary_of(campaign).arms[0].answers_in_sight == 1
    assert "In 1 trial the agent" in page_of(campaign)


def test_how_often_a_reviewing_model_agrees(campaign):
    campaign.add("clean").add("side_effects").add("failed_modified").add("clean")
    said = [("requirement", "test_up", "yes"), ("requirement", "its own words", "yes"), ("tidiness", "", "yes")]
    statements = [Statement(about=about, subject=subject, opinion=it, reason="") for about, subject, it in said]
    for name in ("t0", "t1", "t2"):
        Opinion(model="m", statements=statements, tokens=Tokens()).write(campaign.folder.trial(name).opinion_file)
    counted = {about: (it.agreed, it.of) for about, it in summary_of(campaign).reviews["m"].items()}
    assert counted == {"requirement": (2, 3), "tidiness": (2, 3)}
    assert "Does a model agree?" in page_of(campaign)
