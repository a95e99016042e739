"""Setting two groups of trials side by side, like with like, and estimating their difference."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from ..stats import Interval, hull, newcombe, student, unseen_share
from ..wording import some
from .arms import described, grouped, judged, key_of
from .facts import Facts
from .rates import Measure, Rate, rate

FEWEST_TASKS = 6
"""Fewer tasks can all favour one side by chance more than 5% of the time."""


class Pair(NamedTuple):
    task: str
    base: list[Facts]
    other: list[Facts]


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Level(NamedTuple):
    """One side's rate, in which each task weighs the same."""

    share: float
    best_share: float
    """If every unknown answer were yes."""
    trials: float
    """Kish's effective sample size: the number of trials, when all tasks have as many."""


class Difference(NamedTuple):
    base: Level
    other: Level
    tasks: int
    on_these_tasks: Interval
    on_such_tasks: Interval
    varies: bool

    @property
    def estimate(self) -> float:
        return self.other.share - self.base.share


def pair(base: list[Facts], other: list[Facts], axes: Sequence[str]) -> Pairing:
    """Trials are paired when they have the same task, in the same version, and the same value on each of `axes`."""
    left, right = (grouped(side, lambda it: (it.plan.task, key_of(it, axes))) for side in (base, other))
    pairing, alone, changed = Pairing(), [], []
    cells = left | right
    shown = [axis for axis in axes if len({key_of(trials[0], [axis]) for trials in cells.values()}) > 1]
    for key, trials in cells.items():
        if key not in left or key not in right:
            alone.append(f"{key[0]} ({described(trials[0], shown)})" if shown else key[0])
        elif len({it.task_digest for it in judged(left[key] + right[key])}) > 1:
            changed.append(key[0])
        else:
            pairing.pairs.append(Pair(key[0], left[key], right[key]))
    if alone:
        pairing.notes.append(f"Left out, with results on one side only: {some(alone)}.")
    if changed:
        pairing.notes.append(f"Left out, since the task itself changed: {some(dict.fromkeys(changed))}.")
    return pairing


def difference(pairs: list[Pair], measure: Measure) -> Difference:
    """`other` less `base`. Each end of an interval takes the unknown answers as they would stretch it most."""
    sizes = Counter(it.task for it in pairs)
    weights = [1 / sizes[it.task] / len(sizes) for it in pairs]
    bases = [rate(it.base, measure, of_plan=True) for it in pairs]
    others = [rate(it.other, measure, of_plan=True) for it in pairs]
    lows: dict[str, float] = defaultdict(float)
    highs: dict[str, float] = defaultdict(float)
    for it, left, right in zip(pairs, bases, others, strict=True):
        lows[it.task] += (right.share - left.best_share) / sizes[it.task]
        highs[it.task] += (right.best_share - left.share) / sizes[it.task]
    base, other = _level(bases, weights), _level(others, weights)
    fixed = between(base, other)
    # What is unsure of these tasks cannot be surer of others.
    general = hull(fixed, clustered([*lows.values()], [*highs.values()]))
    return Difference(base, other, len(sizes), fixed, general, _varies([*lows.values()]))


def between(base: Level, other: Level) -> Interval:
    return Interval(
        newcombe(other.share, other.trials, base.best_share, base.trials).low,
        newcombe(other.best_share, other.trials, base.share, base.trials).high,
    )


def clustered(lows: Sequence[float], highs: Sequence[float]) -> Interval:
    """For the mean of a difference over tasks, given each task's least and greatest value."""
    return Interval(max(-1.0, _over_tasks(lows).low), min(1.0, _over_tasks(highs).high))


def _over_tasks(values: Sequence[float]) -> Interval:
    """Few tasks, or equal ones, say little of the spread. Tasks unlike all of them are then allowed for."""
    if len(values) < 2:
        return Interval(-1, 1)
    if len(values) >= FEWEST_TASKS and _varies(values):
        return student(values)
    mean, unseen = fmean(values), unseen_share(len(values))
    return hull(student(values), Interval(mean - unseen * (1 + mean), mean + unseen * (1 - mean)))


def _varies(values: Sequence[float]) -> bool:
    return max(values) - min(values) > 1e-9


def _level(rates: list[Rate], weights: list[float]) -> Level:
    return Level(
        fmean([it.share for it in rates], weights),
        fmean([it.best_share for it in rates], weights),
        1 / sum(weight**2 / it.trials for it, weight in zip(rates, weights, strict=True)),
    )
