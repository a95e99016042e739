"""An arm is one agent under one policy, on one provider and image. Rates are never pooled across arms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from .facts import Facts

K = TypeVar("K", bound=Hashable)

ARM_AXES = ("agent", "policy", "condition", "provider", "image")
AXES = (*ARM_AXES, "router")
"""A task without routers has no router, so that axis divides tasks and not arms."""

Key = tuple[str | None, ...]


class Arm(NamedTuple):
    name: str
    setting: str
    """What else tells it from the other arms."""
    trials: list[Facts]

    @property
    def label(self) -> str:
        return f"{self.name} ({self.setting})" if self.setting else self.name


def grouped(trials: Iterable[Facts], key: Callable[[Facts], K]) -> dict[K, list[Facts]]:
    groups: dict[K, list[Facts]] = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return dict(groups)


def key_of(trial: Facts, axes: Sequence[str]) -> Key:
    return tuple(getattr(trial.plan, axis) for axis in axes)


def values_of(trials: Iterable[Facts], axis: str) -> set[str | None]:
    return {getattr(trial.plan, axis) for trial in trials}


def described(trial: Facts, axes: Sequence[str]) -> str:
    return ", ".join(
        f"no {axis}" if value is None else value if axis in ("agent", "provider", "image") else f"{axis} {value}"
        for axis, value in zip(axes, key_of(trial, axes), strict=True)
    )


def arms_of(trials: list[Facts], axes: Sequence[str] = ARM_AXES) -> list[Arm]:
    varying = [axis for axis in axes if axis != "agent" and len(values_of(trials, axis)) > 1]
    groups = grouped(trials, lambda trial: tuple(value or "" for value in key_of(trial, axes)))
    return [Arm(group[0].plan.agent, described(group[0], varying), group) for _, group in sorted(groups.items())]


def task_of(trial: Facts) -> str:
    plan = trial.plan
    return f"{plan.task} ({plan.router})" if plan.router else plan.task


def judged(trials: Iterable[Facts]) -> list[Facts]:
    return [trial for trial in trials if trial.judged]
