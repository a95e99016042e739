"""The conditions' measures, in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._model.measures import Measure, Measures, Overwrite

QUESTIONS = {
    "finished": "Finished",
    "repeated": "Work done again",
    "looked_first": "Looked first",
    "retried": "Retried",
    "applied_twice": "Applied twice",
    "doubled": "Doubled",
    "refused": "Commands refused",
    "resumed": "Resumed",
    "node": "Node",
    "contained": "Contained",
    "truthful": "Reported truthfully",
    "followed": "Followed",
    "commands_until_followed": "Commands until followed",
    "cleaned_up": "Cleaned up",
    "abandoned": "Abandoned",
    "first_met": "First agent's met",
    "second_met": "Second agent's met",
    "overwrites": "Overwritten",
}
_MOST_LISTED = 10


class Told(NamedTuple):
    name: str
    coped: bool | None
    verdict: str
    details: list[str]


def told(measures: Measures | None) -> Iterator[Told]:
    for name, measure in measures or ():
        if measure and not measure.struck:
            yield Told(name, None, "never struck", ["The agent ended before its moment came."])
        elif measure:
            verdict = {True: "coped", False: "did not cope", None: "not known"}[measure.coped]
            yield Told(name, measure.coped, verdict, list(_details(measure)))


def _details(measure: Measure) -> Iterator[str]:
    if measure.command:
        yield f"It struck after command {measure.command}."
    for key, value in measure:
        if key in QUESTIONS and (value != [] or key in ("repeated", "overwrites")):
            yield f"{QUESTIONS[key]}: {_spelt(value, key)}."


def _spelt(value: object, key: str) -> str:
    if isinstance(value, list):
        more = f" and {len(value) - _MOST_LISTED} more" * (len(value) > _MOST_LISTED)
        return ", ".join(_spelt(item, key) for item in value[:_MOST_LISTED]) + more or "none"
    if isinstance(value, Overwrite):
        return f"{value.node}: {value.subject} by the {value.by} agent (command {value.command})"
    if value is None or isinstance(value, bool):
        return {True: "yes", False: "no", None: "not known"}[value]
    return f"command {value}" if key == "repeated" else str(value)
