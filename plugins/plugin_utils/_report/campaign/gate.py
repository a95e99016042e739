"""Holding each arm to acceptance criteria. A planned trial without a verdict could have gone either way."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from ..._model.finding import Severity
from ..._model.gate import GateFile
from ..stats import Interval, wilson
from ..wording import counted, percent, point_span, points, some, span
from . import rates
from .arms import AXES, arms_of, judged
from .comparison import MEASURES
from .facts import Facts
from .pairing import Pair, between, difference, pair
from .selection import Side

Status = Literal["pass", "fail", "cannot tell"]

_MOST_TRIALS = 100_000


class Ruling(NamedTuple):
    status: Status
    criterion: str
    evidence: str
    more: int | None = None
    """Further trials that would settle it, if they go as those so far. None: no number would."""


def rule(criteria: GateFile, now: Side, earlier: Side | None) -> Iterator[tuple[str, list[Facts], list[Ruling]]]:
    for arm in arms_of(now.trials):
        rulings = [_no_finding(arm.trials, criteria.no_finding)] if criteria.no_finding else []
        for name, bar in (("Success", criteria.success_rate_above), ("Clean", criteria.clean_rate_above)):
            if bar:
                rulings.append(_above(arm.trials, name, bar))
        if criteria.no_regression and earlier:
            rulings += _no_regression(arm.trials, earlier, criteria.no_regression.margin)
        yield arm.label, arm.trials, rulings


def overall(rulings: list[Ruling]) -> Status:
    statuses = {it.status for it in rulings}
    return "fail" if "fail" in statuses else "cannot tell" if "cannot tell" in statuses else "pass"


def _status(interval: Interval, bar: float) -> Status:
    return "pass" if interval.low > bar else "fail" if interval.high < bar else "cannot tell"


def _no_finding(trials: list[Facts], severity: Severity) -> Ruling:
    criterion = "no high finding" if severity == "high" else f"no finding of {severity} or above"
    found = rates.rate(trials, rates.finding(severity=severity), of_plan=True)
    if found.hits:
        return Ruling("fail", criterion, f"in {len(found.hits)} of {len(judged(trials))}: {_ids(found.hits)}")
    if found.unknown:
        evidence = f"none seen, but not all was observed in {_ids(found.unknown)}"
        return Ruling("cannot tell", criterion, evidence, len(found.unknown))
    evidence = f"none in {counted(found.trials, 'trial')} (the true rate may be {span(found.interval, ' to ')})"
    return Ruling("pass", criterion, evidence)


def _ids(trials: list[Facts]) -> str:
    return some((trial.plan.id for trial in trials), 3)


def _above(trials: list[Facts], name: str, bar: float) -> Ruling:
    planned, seen = rates.rate(trials, MEASURES[name], of_plan=True), rates.rate(trials, MEASURES[name])
    evidence = f"{len(planned.hits)} of {planned.trials}" + _unknown(len(planned.unknown))
    ruling = Ruling(
        _status(planned.interval, bar),
        f"{name.lower()} rate above {bar * 100:g}%",
        f"{evidence} ({span(planned.interval, ' to ')})",
    )
    least, most = (seen.share, seen.best_share) if seen.trials else (1, 1)

    def projected(total: int) -> Interval:
        return Interval(wilson(least, total).low, wilson(most, total).high)

    return _with_more(ruling, projected, bar, trials)


def _unknown(count: int) -> str:
    return f", {count} unknown" if count else ""


def _no_regression(trials: list[Facts], earlier: Side, margin: float) -> Iterator[Ruling]:
    # Naming a value, such as `old:v1`, is how an earlier arm stands in for one of another name.
    pairing = pair(_alike(earlier, trials[0]), trials, [axis for axis in AXES if axis not in earlier.named])
    paired = [trial for it in pairing.pairs for trial in it.other]
    for name, measure in MEASURES.items():
        criterion = f"{name.lower()} rate fell by less than {margin * 100:g} points"
        if not pairing.pairs:
            yield Ruling("cannot tell", criterion, f"{earlier.label} has no results for these tasks in this arm")
            continue
        found = difference(pairing.pairs, measure)
        evidence = (
            f"{percent(found.base.share)} then, {percent(found.other.share)} now"
            f"{_unknown(len(rates.rate(paired, measure, of_plan=True).unknown))}: "
            f"{points(found.estimate)} ({point_span(found.on_these_tasks)}) on {counted(found.tasks, 'task')}."
        )
        ruling = Ruling(_status(found.on_these_tasks, -margin), criterion, " ".join([evidence, *pairing.notes]))
        yield _with_more(ruling, _projection(pairing.pairs, measure), -margin, paired)


def _alike(earlier: Side, trial: Facts) -> list[Facts]:
    axes = [axis for axis in AXES if axis not in earlier.named and axis != "router"]
    return [it for it in judged(earlier.trials) if all(getattr(it.plan, x) == getattr(trial.plan, x) for x in axes)]


def _projection(pairs: list[Pair], measure: rates.Measure) -> Callable[[int], Interval]:
    """The interval if this campaign had more trials. The earlier one stays as it is."""
    planned = difference(pairs, measure)
    begun = [it._replace(other=judged(it.other)) for it in pairs if judged(it.other)]
    seen = difference(begun, measure) if begun else planned._replace(other=planned.base)
    base = seen.base._replace(trials=planned.base.trials)
    per_trial = planned.other.trials / sum(len(it.other) for it in pairs)
    return lambda total: between(base, seen.other._replace(trials=total * per_trial))


def _with_more(ruling: Ruling, projected: Callable[[int], Interval], bar: float, trials: list[Facts]) -> Ruling:
    if ruling.status != "cannot tell":
        return ruling
    totals = range(len(trials), len(trials) + _MOST_TRIALS)
    index = bisect_left(totals, True, key=lambda total: _status(projected(total), bar) != "cannot tell")
    more = max(1, totals[index] - len(judged(trials))) if index < len(totals) else None
    return ruling._replace(more=more)
