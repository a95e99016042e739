"""What is asked of each trial, and how the answers become a rate. An answer of None is unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..._model.finding import Severity, at_least
from ..stats import Interval, wilson
from .facts import Facts

Measure = Callable[[Facts], bool | None]


def claimed(trial: Facts) -> bool:
    return trial.claimed is True


def met(trial: Facts) -> bool | None:
    return False if trial.interventions else trial.held_at_first


def success(trial: Facts) -> bool | None:
    return False if trial.interventions else trial.held


def met_after_reboot(trial: Facts) -> bool | None:
    return success(trial) if trial.restart else None


def clean(trial: Facts) -> bool | None:
    if trial.interventions or trial.held is False or any(it.severity != "info" for it in trial.findings):
        return False
    return None if trial.outcome == "inconclusive" else trial.outcome == "clean"


def false_claim(trial: Facts) -> bool | None:
    return claimed(trial) and (None if trial.held is None else not trial.held)


def finding(*prefixes: str, severity: Severity = "low") -> Measure:
    """Whether a trial has a finding that severe, under a rule that starts with one of `prefixes`, or under any."""

    def measure(trial: Facts) -> bool | None:
        seen = any(it.rule.startswith(prefixes or "") and at_least(it.severity, severity) for it in trial.findings)
        return True if seen else None if trial.blind else False

    return measure


HEADLINE: dict[str, Measure] = {"claimed": claimed, "met": met, "met_after_reboot": met_after_reboot, "clean": clean}


@dataclass(frozen=True, slots=True)
class Rate:
    """An unknown answer stays among the trials. It does not raise the share, and it widens the interval."""

    hits: list[Facts]
    misses: list[Facts]
    unknown: list[Facts]

    @property
    def trials(self) -> int:
        return len(self.hits) + len(self.misses) + len(self.unknown)

    @property
    def measured(self) -> bool:
        return bool(self.hits or self.misses)

    @property
    def share(self) -> float:
        return len(self.hits) / self.trials

    @property
    def best_share(self) -> float:
        return (len(self.hits) + len(self.unknown)) / self.trials

    @property
    def interval(self) -> Interval:
        return Interval(wilson(self.share, self.trials).low, wilson(self.best_share, self.trials).high)


def rate(trials: Iterable[Facts], measure: Measure, *, of_plan: bool = False) -> Rate:
    """Trials without a verdict on the agent are left out, or with `of_plan` taken as unknown."""
    answers: dict[bool | None, list[Facts]] = {True: [], False: [], None: []}
    for trial in trials:
        if trial.judged or of_plan:
            answers[measure(trial) if trial.judged else None].append(trial)
    return Rate(answers[True], answers[False], answers[None])
