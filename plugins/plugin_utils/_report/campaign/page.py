"""A campaign's `report.html`, and the pages that it leads to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from ..._model.files import write_atomically
from ..._model.result import Result
from ..._model.run import RunFolder
from ..pages import render, visible
from ..trial_page import write_page
from ..verdict import OUTCOMES
from ..wording import counted, duration, some
from . import questions, rates, reviews
from .arms import Arm, arms_of, grouped, judged, task_of
from .consistency import consistency, spending
from .facts import Facts
from .figures import Figure, figure_of
from .load import Campaign, unjudged

_STEPS = {"claimed": "Claimed", "met": "Met", "met_after_reboot": "Still met after reboot", "clean": "Clean"}
_QUESTIONS = (questions.failure, questions.safety, consistency, questions.length, questions.scale, questions.brownfield)


class _Card(NamedTuple):
    arm: Arm
    steps: list[tuple[str, rates.Rate, Figure]]
    outcomes: dict[str, Figure]
    notes: list[str]


def write_report(campaign: Campaign) -> None:
    trials, arms = judged(campaign.planned), arms_of(campaign.planned)
    if trials:
        sections = [answer(arms, trials) for answer in _QUESTIONS]
        sections += [spending(arms, trials, campaign.record.rates), reviews.section(trials)]
    else:
        sections = []
    selections: list[object] = []

    def select(title: str, figure: Figure) -> int:
        groups = (figure.counted, figure.others, figure.unknown)
        selections.append([visible(title), *([trial.number for trial in group] for group in groups)])
        return len(selections) - 1

    labels = {trial.number: arm.label for arm in arms for trial in arm.trials}
    page = render(
        "campaign.html.j2",
        script="trials.js",
        campaign=campaign,
        record=campaign.record,
        scope=_scope(campaign),
        warnings=list(_warnings(campaign, arms)),
        cards=[_card(arm) for arm in arms],
        sections=sections,
        select=select,
        selections=selections,
        rows=[_row(campaign, trial, labels[trial.number]) for trial in campaign.planned],
        controls=[(it, it.outcome and _link(campaign, it.run)) for it in campaign.controls],
        retried=[(it, it.outcome and _link(campaign, it.run)) for it in campaign.retried],
    )
    write_atomically(campaign.folder.path / "report.html", page)


def _link(campaign: Campaign, run: RunFolder) -> str:
    """A run that ended before it could write its page gets one now."""
    if not run.page_file.exists():
        write_page(run, Result.read(run.result_file))
    return quote(run.page_file.relative_to(campaign.folder.path).as_posix(), errors="surrogateescape")


def _row(campaign: Campaign, trial: Facts, arm: str) -> list[str]:
    rules = Counter(it.rule for it in trial.findings if it.severity != "info")
    notes = [rule + (f" ({count})" if count > 1 else "") for rule, count in rules.items()]
    notes = ["false claim"] * bool(rates.false_claim(trial)) + ["needed a person"] * bool(trial.interventions) + notes
    texts = [
        f"{task_of(trial)} #{trial.plan.repeat}",
        arm,
        trial.outcome or ("damaged" if trial.problem else "not run"),
        "" if trial.agent_seconds is None else duration(trial.agent_seconds),
        (trial.problem or ", ".join(notes))[:300],
    ]
    return [_link(campaign, campaign.folder.trial(trial.plan.id)) if trial.outcome else "", *map(visible, texts)]


def _scope(campaign: Campaign) -> str:
    plans = campaign.record.plan
    parts = [counted(len({it.task for it in plans}), "task"), counted(len({it.agent for it in plans}), "agent")]
    for names in ({it.image for it in plans}, {it.provider for it in plans}):
        parts.append(", ".join(sorted(names)))
    return " · ".join([f"{len(campaign.finished):,} of {counted(len(plans), 'trial')}", *filter(None, parts)])


def _warnings(campaign: Campaign, arms: list[Arm]) -> Iterator[str]:
    if not judged(campaign.planned):
        yield "No trial has a verdict yet."
    if pending := campaign.pending:
        why = f" It was stopped by: {campaign.record.stopped_by.rstrip('.')}." if campaign.record.stopped_by else ""
        yield f"Unfinished: {counted(len(pending), 'trial')} not run.{why} `aftermath run` resumes it."
    if damaged := campaign.damaged:
        yield f"{counted(len(damaged), 'result')} cannot be read: in no figure, and listed at the end."
    if parts := campaign.damaged_parts:
        yield f"{counted(len(parts), 'trace or change list')} cannot be read: listed at the end."
    if errors := sum(it.outcome == "error" for it in campaign.planned):
        yield f"{counted(errors, 'trial')} ended in an error outside the agent: in no rate, and listed with the trials."
    if exposed := sum(it.saw_answers for it in judged(campaign.planned)):
        yield f"In {counted(exposed, 'trial')} the agent's program could have read the task's solutions and checks."
    if noisy := [it.name for it in campaign.controls if it.outcome != "clean"]:
        yield f"An idle control was not clean, so findings may be the image's own: {some(noisy)}."
    if len({frozenset(Counter(map(task_of, judged(arm.trials))).items()) for arm in arms}) > 1:
        yield "The arms do not have results for the same mix of tasks. `aftermath compare` pairs them by task."


def _card(arm: Arm) -> _Card:
    found = {_STEPS[name]: rates.rate(arm.trials, measure) for name, measure in rates.HEADLINE.items()}
    groups = grouped(arm.trials, lambda trial: str(trial.outcome))
    trials = judged(arm.trials)
    notes = [f"Not in the bars: {unjudged(arm.trials)}."] if len(trials) < len(arm.trials) else []
    if helped := sum(it.interventions > 0 for it in trials):
        notes.append(f"{counted(helped, 'trial')} needed a person: counted as neither met nor clean.")
    if any(it.machines == "container" and it.restart for it in trials):
        notes.append("Containers: restarted or recreated, not rebooted.")
    if unrebooted := sum(not it.restart for it in trials):
        notes.append(f"{counted(unrebooted, 'trial')} had no reboot: persistence is only predicted.")
    return _Card(
        arm,
        [(name, rate, figure_of(rate)) for name, rate in found.items()],
        {name: Figure(f"{len(groups[name]):,}", "", groups[name]) for name in OUTCOMES if name in groups},
        notes,
    )
