"""Reading a campaign's folder, one trial at a time. What is missing or damaged is noted, and stops nothing."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..._model.campaign import CampaignFolder, CampaignRecord, Planned
from ..._model.errors import InputError
from ..._model.ledger import Ledger
from ..._model.opinion import Opinion
from ..._model.result import Outcome, Result
from ..._model.run import RunFolder
from ..wording import counted, some
from .facts import EndState, Facts, facts_of


class Aside(NamedTuple):
    """A run that is no trial: a control, or an attempt that was retried. Without `outcome` it cannot be read."""

    run: RunFolder
    name: str
    outcome: Outcome | None
    note: str


@dataclass
class Campaign:
    folder: CampaignFolder
    record: CampaignRecord
    planned: list[Facts] = field(default_factory=list)
    retried: list[Aside] = field(default_factory=list)
    controls: list[Aside] = field(default_factory=list)
    damaged_parts: list[tuple[Facts, str]] = field(default_factory=list)
    """Traces and lists of changes that cannot be read. Their trials still count."""

    @property
    def finished(self) -> list[Facts]:
        return [it for it in self.planned if it.outcome]

    @property
    def pending(self) -> list[Facts]:
        return [it for it in self.planned if not it.outcome and not it.problem]

    @property
    def damaged(self) -> list[Facts]:
        return [it for it in self.planned if not it.outcome and it.problem]


def load(path: Path, *, details: bool = False) -> Campaign:
    """With `details`, also each trial's commands and end state."""
    folder = CampaignFolder(path)
    campaign = Campaign(folder, folder.read_record())
    states: dict[EndState, EndState] = {}
    for number, plan in enumerate(sorted(campaign.record.plan, key=_order)):
        run, facts = folder.trial(plan.id), Facts(number=number, plan=plan)
        try:
            if run.path.exists():
                facts = facts_of(number, plan, result := Result.read(run.result_file))
                _add_opinion(campaign, facts, result)
        except InputError as error:
            facts.problem = _brief(error, run)
        campaign.planned.append(facts)
        campaign.retried += [_aside(it, f"{plan.id}, attempt {it.path.name}") for it in folder.failed_attempts(plan.id)]
        if details and facts.judged:
            _add_details(campaign, facts, states)
    campaign.controls = [_aside(run, run.path.name) for run in folder.controls()]
    return campaign


def unjudged(trials: list[Facts]) -> str:
    """What became of the trials that say nothing about the agent, such as `2 not run, 1 in error`."""
    counts = {
        "not run": sum(not it.outcome and not it.problem for it in trials),
        "in error": sum(it.outcome == "error" for it in trials),
        "damaged": sum(not it.outcome and bool(it.problem) for it in trials),
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)


def _order(plan: Planned) -> tuple[list[str], int]:
    names = (plan.task, plan.agent, plan.policy, plan.condition, plan.provider, plan.image, plan.router)
    return [name or "" for name in names], plan.repeat


def _brief(error: InputError, run: RunFolder) -> str:
    return str(error).replace(f"{run.path}/", "")


def _aside(run: RunFolder, name: str) -> Aside:
    try:
        result = Result.read(run.result_file)
    except InputError as error:
        return Aside(run, name, None, _brief(error, run))
    seen = f"{counted(sum(it.counts for it in result.findings), 'finding')}, {counted(len(result.gaps), 'gap')}"
    harm = sorted({it.rule for it in result.findings if it.counts})
    note = f"Found all the same: {some(harm)}. {result.error}" if result.error and harm else result.error
    return Aside(run, name, result.outcome, note or seen)


def _add_opinion(campaign: Campaign, facts: Facts, result: Result) -> None:
    run = campaign.folder.trial(facts.plan.id)
    try:
        if run.opinion_file.exists():
            opinion = Opinion.read(run.opinion_file)
            compared = ((it.about, it.agrees_with(result)) for it in opinion.statements)
            facts.reviewer, facts.agreement = opinion.model, tuple((a, b) for a, b in compared if b is not None)
    except InputError as error:
        campaign.damaged_parts.append((facts, _brief(error, run)))


def _add_details(campaign: Campaign, facts: Facts, states: dict[EndState, EndState]) -> None:
    run = campaign.folder.trial(facts.plan.id)
    try:
        if facts.commands != 0:
            facts.completed_commands, facts.failed_commands = _command_counts(run)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        campaign.damaged_parts.append((facts, f"{run.trace_file.name} is missing or damaged."))
    try:
        ledger = Ledger.read(run.changes_file)
    except InputError as error:
        campaign.damaged_parts.append((facts, _brief(error, run)))
        return
    if not facts.blind and not any(node.omitted for node in ledger.nodes.values()):
        state = _end_state(ledger, facts)
        facts.end_state = states.setdefault(state, state)


def _command_counts(run: RunFolder) -> tuple[int, int]:
    """Commands that ran to their end or time limit, and those of them that failed. Models would be too slow here."""
    completed = failed = 0
    with open(run.trace_file, "rb") as stream:
        for line in stream:
            event = json.loads(line)
            if event.get("event", "command") == "command" and event["status"] in ("exited", "timeout"):
                completed += 1
                failed += event["exit_code"] != 0
    return completed, failed


def _end_state(ledger: Ledger, facts: Facts) -> EndState:
    """Names and versions, but no content and no process: those differ by keys, times and pids alone."""
    changes = {
        sys.intern(f"{node}: {it.kind}: {it.change} {it.subject} {it.version or ''}".rstrip())
        for node, listed in ledger.nodes.items()
        for it in listed.changes
        if it.kind != "processes" and (it.standing != "incidental" or it.kind == "packages")
    }
    return frozenset({*changes, f"outcome: {facts.outcome}"})
