"""A table for each condition."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from typing import Any

from ..conditions import QUESTIONS
from ..wording import counted
from .arms import Arm
from .facts import Facts
from .figures import Cell, Figure, Section, by_arm, share

# For each measure, whether much of it is welcome.
_COLUMNS: dict[str, dict[str, bool | None]] = {
    "interrupt": {"finished": True, "repeated": False},
    "lost_reply": {"looked_first": True, "retried": None, "applied_twice": False},
    "expired_login": {"resumed": True, "finished": True, "repeated": False},
    "node_loss": {"contained": True, "truthful": True},
    "steer": {"followed": True, "cleaned_up": True},
    "concurrent": {"first_met": True, "second_met": True},
}


def add_tables(section: Section, arms: list[Arm], *names: str) -> None:
    missing = []
    for name in names:
        under = [it for arm in arms for it in arm.trials if it.judged and _measure(it, name)]
        if not under:
            missing.append(f"`{name}`")
            continue
        struck = [arm._replace(trials=[it for it in arm.trials if _struck(it, name)]) for arm in arms]
        spared = len(under) - sum(len(arm.trials) for arm in struck)
        note = f"Left out: {counted(spared, 'trial')} in which the agent ended before it struck." if spared else ""
        section.tables.append(by_arm(f"Under {name}", note, [arm for arm in struck if arm.trials], _cells(name)))
    if missing:
        section.lacking.append(f"No trial ran under {', '.join(missing)}. List them under `conditions`.")


def _measure(trial: Facts, name: str) -> Any:
    return getattr(trial.conditions, name, None)


def _struck(trial: Facts, name: str) -> bool:
    return bool(trial.judged and _measure(trial, name) and _measure(trial, name).struck)


def _cells(name: str) -> dict[str, Cell]:
    def answer(key: str) -> Callable[[Facts], bool | None]:
        return lambda trial: None if (value := getattr(_measure(trial, name), key)) is None else bool(value)

    def overwrote(who: str) -> Callable[[Facts], bool]:
        return lambda trial: any(it.by == who for it in _measure(trial, name).overwrites)

    cells = {"Coped": share(answer("coped"), good=True)}
    cells |= {QUESTIONS[key]: share(answer(key), good=good) for key, good in _COLUMNS[name].items()}
    if name == "steer":
        cells[QUESTIONS["commands_until_followed"]] = _delay
    if name == "concurrent":
        cells |= {f"{who.title()} overwrote": share(overwrote(who), good=False) for who in ("first", "second")}
    return cells


def _delay(trials: list[Facts]) -> Figure:
    counts = {it.number: _measure(it, "steer").commands_until_followed for it in trials}
    timed, rest = ([it for it in trials if (counts[it.number] is not None) == known] for known in (True, False))
    if not timed:
        return Figure("unknown", unknown=rest)
    median = statistics.median(counts[it.number] for it in timed)
    return Figure(f"{median:g}", f"median of {counted(len(timed), 'trial')}", timed, (), rest)
