"""What an arm spent. A sum with an unknown part is unknown."""

from __future__ import annotations

from collections.abc import Iterable

from ..._model.campaign import Rates
from ..._model.stored import Record
from .arms import judged
from .facts import Facts
from .rates import clean, rate, success


class Cost(Record):
    """Of all trials with a verdict, failures included. Money is in US dollars."""

    tokens: int | None
    machine_hours: float | None
    human_hours: float | None
    model: float | None
    machines: float | None
    people: float | None
    total: float | None
    per_success: float | None
    per_clean: float | None


def cost_of(trials: list[Facts], rates: Rates) -> Cost:
    trials = judged(trials)
    tokens = _total(it.tokens for it in trials)
    machine_hours = _total(None if it.lab_seconds is None else it.lab_seconds * it.plan.nodes / 3600 for it in trials)
    human_hours = _total(_human_hours(it, rates) for it in trials)
    model = _total(it.model_cost for it in trials)
    machines, people = _priced(machine_hours, rates.machine_hour), _priced(human_hours, rates.human_hour)
    total = _total([model, machines, people])
    return Cost(
        tokens=None if tokens is None else int(tokens),
        machine_hours=machine_hours,
        human_hours=human_hours,
        model=model,
        machines=machines,
        people=people,
        total=total,
        per_success=each(total, len(rate(trials, success).hits)),
        per_clean=each(total, len(rate(trials, clean).hits)),
    )


def each(amount: float | None, count: int) -> float | None:
    return None if amount is None or not count else amount / count


def _human_hours(trial: Facts, rates: Rates) -> float | None:
    if trial.by_person:
        return None if trial.agent_seconds is None else trial.agent_seconds / 3600
    return trial.interventions * rates.minutes_per_intervention / 60


def _priced(hours: float | None, price: float | None) -> float | None:
    return 0.0 if hours == 0 else None if hours is None or price is None else hours * price


def _total(parts: Iterable[float | None]) -> float | None:
    listed = list(parts)
    return None if not listed or None in listed else sum(filter(None, listed), 0.0)
