"""How often a reviewing model agrees with the checks and the rules."""

from __future__ import annotations

from ..._model.stored import Record
from ..wording import percent
from .arms import grouped
from .facts import Facts
from .figures import Figure, Row, Section, Table

_ABOUT = {"requirement": "With the checks", "tidiness": "With the rules, on whether the work was tidy"}


class Agreement(Record):
    agreed: int
    of: int


def agreements(trials: list[Facts]) -> dict[str, dict[str, Agreement]]:
    """By model, and by what the statements are about."""
    return {model: {about: _count(own, about) for about in _ABOUT} for model, own in _by_model(trials).items()}


def section(trials: list[Facts]) -> Section:
    rows = [Row(model, "", [_figure(own, about) for about in _ABOUT]) for model, own in _by_model(trials).items()]
    note = "Statements for which both sides had an answer. An opinion changes no outcome."
    table = Table("Agreement", note, [(name, "") for name in _ABOUT.values()], rows)
    return Section("reviews", "Does a model agree?", [table])


def _by_model(trials: list[Facts]) -> dict[str, list[Facts]]:
    return grouped([it for it in trials if it.reviewer and it.judged], lambda it: it.reviewer or "")


def _count(trials: list[Facts], about: str) -> Agreement:
    marks = [agrees for trial in trials for kind, agrees in trial.agreement if kind == about]
    return Agreement(agreed=sum(marks), of=len(marks))


def _figure(trials: list[Facts], about: str) -> Figure:
    if not (count := _count(trials, about)).of:
        return Figure("unknown")
    differing = [it for it in trials if (about, False) in it.agreement]
    agreeing = [it for it in trials if (about, True) in it.agreement and (about, False) not in it.agreement]
    return Figure(percent(count.agreed / count.of), f"{count.agreed:,}/{count.of:,} statements", agreeing, differing)
