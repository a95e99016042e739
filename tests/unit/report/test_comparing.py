"""What `compare` and `gate` conclude."""

from functools import cache
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.gate import GateFile
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign import gate, rates
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.comparison import compare
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.load import load
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.pairing import difference, pair
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.selection import select, side
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.stats import newcombe, student
from support.campaigns import KEY, STOPPED, Synthetic


@pytest.fixture
def campaign(tmp_path):
    return Synthetic(tmp_path / "now")


def scored(campaign, cleans, repeats=5, **plan):
    for task, clean in enumerate(cleans):
        campaign.add("clean", clean, task=f"task{task}", **plan)
        campaign.add("side_effects", repeats - clean, task=f"task{task}", **plan)
    return campaign


def compared(campaign, a, b):
    path, once = campaign.write(), cache(load)
    blocks = compare(side(a, path.parent, path, once), side(b, path.parent, path, once))
    return "\n".join(it if isinstance(it, str) else "\n".join(map(" | ".join, it)) for it in blocks)


def clean_difference(campaign):
    loaded = load(campaign.write())
    return difference(pair(select(loaded, "a").trials, select(loaded, "b").trials, ["image"]).pairs, rates.clean)


def rulings(campaign, **criteria):
    wanted, path = userfile.parse(criteria, GateFile, "gate.yml"), campaign.write()
    earlier = wanted.no_regression and side(wanted.no_regression.against, path.parent, None, load)
    return [it for _, _, found in gate.rule(wanted, select(load(path), wanted.select), earlier) for it in found]


def statuses(campaign, **criteria):
    return [it.status for it in rulings(campaign, **criteria)]


def test_the_intervals_are_students_over_tasks_and_newcombes_over_trials(campaign):
    found = clean_difference(scored(scored(campaign, [0, 0, 1, 5, 4, 0], agent="a"), [5, 5, 4, 3, 4, 5], agent="b"))
    assert found.estimate == pytest.approx(16 / 30)
    assert found.on_these_tasks == pytest.approx(newcombe(26 / 30, 30, 10 / 30, 30))
    assert found.on_such_tasks == pytest.approx((student([1, 1, 0.6, -0.4, 0, 1]).low, 1))


def test_many_repeats_of_an_easy_task_do_not_outweigh_the_others(campaign):
    campaign.add("clean", 20, agent="a").add("side_effects", agent="a", task="hard")
    campaign.add("clean", agent="b").add("side_effects", 20, agent="b", task="hard")
    found = clean_difference(campaign)
    assert found.estimate == 0
    assert found.base.trials < 4


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        ([0], [5], "cannot tell (1 task cannot speak for others; it takes at least 6). On these tasks only, B is"),
        ([0, 0, 0, 0, 0], [5, 5, 5, 5, 4], "cannot tell (5 tasks"),
        ([5] * 8, [5] * 8, "cannot tell (all tasks gave the same difference"),
        ([3] * 8, [4] * 8, "cannot tell (all tasks gave the same difference"),
        ([0, 5, 2, 3, 1, 4], [5, 0, 3, 3, 2, 4], "cannot tell (the interval includes zero)"),
        ([0] * 6, [5] * 6, "B is better"),
        ([5, 4, 5, 4, 5, 3], [1, 0, 2, 1, 0, 1], "A is better"),
    ],
    ids=["one task", "few tasks", "no difference", "no variance", "mixed", "unanimous", "clear"],
)
def test_it_says_only_what_the_sample_can_tell(campaign, a, b, said):
    scored(scored(campaign, a, agent="a"), b, agent="b")
    (line,) = [it for it in compared(campaign, "a", "b").splitlines() if it.startswith("Clean:")]
    assert said in line
    assert ("cannot tell" in line) == ("cannot tell" in said)
    low, high = clean_difference(campaign).on_such_tasks
    assert high - low > 0.1


def test_inconclusive_trials_make_no_winner(campaign):
    scored(campaign, [5] * 8, agent="a")
    for task in range(8):
        campaign.add("inconclusive", 5, agent="b", task=f"task{task}")
    text = compared(campaign, "a", "b")
    assert "better" not in text
    assert "Inconclusive: 40 trials" in text


def test_only_like_is_paired_with_like_and_the_rest_is_named(campaign):
    campaign.add("clean", agent="a").add("clean", agent="b").add("side_effects", 9, agent="b", image="debian13")
    campaign.add("error", agent="a").add("clean", agent="a", task="db").add("clean", agent="b", task="db", digest="01")
    text = compared(campaign, "a", "b")
    for part in ("1 trials of A, 1 of B", "one side only: web (debian13)", "changed: db", "left out: 1 in error"):
        assert part in text


def test_policies_are_compared_within_each_agent(campaign):
    campaign.add("clean", agent="a").add("side_effects", agent="a", policy="strict")
    campaign.add("side_effects", agent="b").add("clean", agent="b", policy="strict")
    text = compared(campaign, "policy=none", "strict")
    assert "a | +0 points (-100 to +100) | -100 points" in text
    assert "b | +0 points (-100 to +100) | +100 points" in text


def test_net_improvement_is_over_the_mean_of_all_agents(campaign):
    for agent, clean in (("a", 5), ("b", 3), ("c", 1)):
        scored(campaign, [clean] * 2, agent=agent)
    rows = compared(campaign, "a", "b").splitlines()[-3:]
    assert [row.split(" | ")[2].split()[0] for row in rows] == ["+40", "+0", "-40"]


def test_two_folders(campaign, tmp_path):
    scored(Synthetic(tmp_path / "old:er"), [0] * 6, agent="v1").write()
    text = compared(scored(campaign, [5] * 6, agent="v2"), "old:er:v1", "now")
    assert "Clean: B is better." in text


@pytest.mark.parametrize(
    ("b", "message"),
    [
        ("slopy", "did you mean 'sloppy'"),
        ("polcy=none", "did you mean 'policy'"),
        ("image=debian9", "unknown image"),
        ("debian12", "trials in common"),
        ("sloppy,agent=tidy", "no trials that fit"),
    ],
)
def test_a_bad_selector_gets_one_message(campaign, b, message):
    with pytest.raises(InputError, match=message):
        compared(campaign.add("clean").add("clean", agent="sloppy"), "tidy", b)


@pytest.mark.parametrize(("clean", "messy", "status"), [(16, 0, "pass"), (15, 0, "cannot tell"), (5, 5, "fail")])
def test_the_gate_goes_by_the_interval(campaign, clean, messy, status):
    assert statuses(campaign.add("clean", clean).add("side_effects", messy), clean_rate_above=0.8) == [status]


def test_the_number_of_further_trials_is_the_least_that_settles_it(campaign):
    (ruling,) = rulings(campaign.add("clean", 5), clean_rate_above=0.8)
    assert statuses(campaign.add("clean", ruling.more - 1), clean_rate_above=0.8) == ["cannot tell"]
    assert statuses(campaign.add("clean"), clean_rate_above=0.8) == ["pass"]


def test_no_number_settles_a_rate_that_sits_on_the_bar(campaign):
    (ruling,) = rulings(campaign.add("clean", 4).add("side_effects"), clean_rate_above="80%")
    assert (ruling.status, ruling.more) == ("cannot tell", None)


@pytest.mark.parametrize("outcome", [None, "error", "inconclusive"], ids=str)
def test_what_was_not_seen_neither_passes_nor_fails(campaign, outcome):
    campaign.add("clean", 16).add(outcome, 40, task="hard")
    assert statuses(campaign, no_finding="high", clean_rate_above=0.8) == ["cannot tell"] * 2


def test_a_good_arm_does_not_carry_a_bad_one(campaign):
    campaign.add("clean", 60).add("side_effects", 3, image="debian13")
    assert statuses(campaign, clean_rate_above=0.8) == ["pass", "fail"]
    assert statuses(campaign, no_finding="high", select="debian12") == ["pass"]


@pytest.mark.parametrize(
    ("clean", "repeats", "status"), [(20, 20, "pass"), (8, 20, "fail"), (5, 5, "cannot tell")], ids=str
)
def test_regression(campaign, tmp_path, clean, repeats, status):
    scored(Synthetic(tmp_path / "old"), [20, 20], 20).write()
    ruling = rulings(scored(campaign, [clean] * 2, repeats), no_regression={"against": "old"})[1]
    assert (ruling.status, ruling.more) == (status, 25 if status == "cannot tell" else None)


def test_an_earlier_arm_of_another_name_counts_only_when_it_is_named(campaign, tmp_path):
    Synthetic(tmp_path / "old").add("clean", 40, agent="v1").write()
    campaign.add("clean", 40, agent="v2")
    assert statuses(campaign, no_regression={"against": "old"}) == ["cannot tell"] * 2
    assert statuses(campaign, no_regression={"against": "old:v1"}) == ["pass"] * 2


@pytest.mark.parametrize(
    ("criteria", "message"),
    [
        ({"select": "tidy"}, "at least one"),
        ({"clean_rate_above": 80}, "below 1"),
        ({"clean_rate_above": "0,8"}, "must be a number"),
        ({"no_finding": "high", "clean_rate_above": None}, "'clean_rate_above' has no value"),
    ],
    ids=["no criterion", "no percent sign", "decimal comma", "blank"],
)
def test_criteria_that_could_be_misread_are_refused(criteria, message):
    with pytest.raises(InputError, match=message):
        userfile.parse(criteria, GateFile, Path("gate.yml"))


def test_findings_that_came_and_went(campaign):
    campaign.add("side_effects", 2, agent="a", findings=[KEY]).add("side_effects", agent="b", findings=[STOPPED])
    came, went = compared(campaign.add("clean", agent="b"), "a", "b").split("Came in B")[1].split("Went in B")
    assert "1 of 2 | web | damage.service | cron.service" in came
    assert "2 of 2 | web | secret.stray | /tmp/ca/ca.key" in went
