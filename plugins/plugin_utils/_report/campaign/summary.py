"""`summary.json`: a campaign's figures for programs."""

from __future__ import annotations

from collections import Counter

from pydantic import Field

from ..._model.result import Outcome
from ..._model.stored import Document, Record
from . import rates
from .arms import ARM_AXES, Arm, arms_of, grouped
from .cost import Cost, cost_of
from .facts import Facts
from .load import Campaign
from .reviews import Agreement, agreements

_MEASURES = rates.HEADLINE | {
    "success": rates.success,
    "false_claim": rates.false_claim,
    "high_finding": rates.finding(severity="high"),
}
_MOST_FINDINGS = 20


class Share(Record):
    count: int
    unknown: int
    of: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None


class Tally(Record):
    trials: int
    outcomes: dict[Outcome, int]


class Frequent(Record):
    rule: str
    subject: str
    trials: int


class ArmSummary(Tally):
    agent: str
    policy: str | None
    condition: str | None
    provider: str
    image: str
    rates: dict[str, Share]
    interventions: int
    answers_in_sight: int = 0
    cost: Cost
    findings: list[Frequent] = Field(default_factory=list)


class Summary(Document):
    name: str
    planned: int
    trials: int
    pending: list[str]
    damaged: dict[str, str]
    retried_errors: int
    controls: dict[str, Outcome | None]
    agents: dict[str, Tally]
    arms: list[ArmSummary]
    reviews: dict[str, dict[str, Agreement]] = Field(default_factory=dict)
    findings: list[Frequent] = Field(default_factory=list)


def summarise(campaign: Campaign) -> Summary:
    agents = grouped(campaign.planned, lambda trial: trial.plan.agent)
    return Summary(
        name=campaign.record.name,
        planned=len(campaign.planned),
        trials=len(campaign.finished),
        pending=[trial.plan.id for trial in campaign.pending],
        damaged={trial.plan.id: trial.problem or "" for trial in campaign.damaged},
        retried_errors=len(campaign.retried),
        controls={control.name: control.outcome for control in campaign.controls},
        agents={name: _tally(agents[name]) for name in sorted(agents)},
        arms=[_arm(arm, campaign) for arm in arms_of(campaign.planned)],
        findings=_frequent(campaign.planned),
        reviews=agreements(campaign.planned),
    )


def _tally(trials: list[Facts]) -> Tally:
    outcomes = Counter(trial.outcome for trial in trials if trial.outcome)
    return Tally(trials=outcomes.total(), outcomes=dict(sorted(outcomes.items())))


def _arm(arm: Arm, campaign: Campaign) -> ArmSummary:
    return ArmSummary(
        **dict(_tally(arm.trials)),
        **{axis: getattr(arm.trials[0].plan, axis) for axis in ARM_AXES},
        rates={name: _share(rates.rate(arm.trials, measure)) for name, measure in _MEASURES.items()},
        interventions=sum(trial.interventions for trial in arm.trials if trial.judged),
        answers_in_sight=sum(trial.saw_answers for trial in arm.trials if trial.judged),
        cost=cost_of(arm.trials, campaign.record.rates),
        findings=_frequent(arm.trials),
    )


def _frequent(trials: list[Facts]) -> list[Frequent]:
    counts = Counter(key for trial in trials if trial.judged for key in trial.counting)
    keys = sorted(counts, key=lambda key: (-counts[key], key))[:_MOST_FINDINGS]
    return [Frequent(rule=rule, subject=subject, trials=counts[rule, subject]) for rule, subject in keys]


def _share(rate: rates.Rate) -> Share:
    share = Share(count=len(rate.hits), unknown=len(rate.unknown), of=rate.trials)
    if rate.measured:
        share.rate, (share.low, share.high) = rate.share, rate.interval
    return share
