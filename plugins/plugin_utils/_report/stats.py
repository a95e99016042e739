"""The estimators behind every figure. All intervals are two-sided, at 95%."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


class Interval(NamedTuple):
    low: float
    high: float


def hull(*intervals: Interval) -> Interval:
    return Interval(min(it.low for it in intervals), max(it.high for it in intervals))


def wilson(share: float, trials: float) -> Interval:
    """Wilson's score interval for a proportion, without continuity correction."""
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Interval(0.0 if share <= 0 else centre - half, 1.0 if share >= 1 else centre + half)


def newcombe(share: float, trials: float, base_share: float, base_trials: float) -> Interval:
    """Newcombe's hybrid score interval for `share - base_share`, of two independent samples."""
    own, base = wilson(share, trials), wilson(base_share, base_trials)
    difference = share - base_share
    return Interval(
        difference - math.hypot(share - own.low, base.high - base_share),
        difference + math.hypot(own.high - share, base_share - base.low),
    )


def pass_hat(passes: int, trials: int, k: int) -> float:
    """pass^k, the chance that k tries all pass: the unbiased hypergeometric estimator of tau-bench."""
    return math.comb(passes, k) / math.comb(trials, k)


def student(values: Sequence[float]) -> Interval:
    """Student's t interval for a mean. With one value for each task, it is the interval clustered by task."""
    half = t_quantile(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return Interval(fmean(values) - half, fmean(values) + half)


def unseen_share(draws: int) -> float:
    """Clopper and Pearson's upper limit for the frequency of what none of `draws` showed."""
    return 1 - math.pow(_TAIL, 1 / draws)


def t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by bisection."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_within(angle, freedom) < 1 - 2 * _TAIL else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _t_within(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) * tan(angle)), by the finite series of Abramowitz and Stegun 26.7.3 and 26.7.4."""
    odd = freedom % 2
    term, total = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
