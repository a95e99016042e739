"""A model's opinion, as the terminal and the page put it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._model.opinion import Opinion
from .._model.result import Result
from .wording import counted

_WORDS = {
    "requirement": {"yes": "met", "no": "not met"},
    "change": {"yes": "needed", "no": "not needed"},
    "tidiness": {"yes": "tidy", "no": "not tidy"},
}
_BESIDE = {True: "The rules agree.", False: "The rules disagree.", None: ""}


class Told(NamedTuple):
    word: str
    subject: str
    reason: str
    cites: str
    beside: str


def heading(opinion: Opinion) -> str:
    text = f"This is the opinion of the model {opinion.model}. It changes no outcome."
    if opinion.dropped:
        text += f" {counted(opinion.dropped, 'statement')} without a true citation were dropped."
    return text + (f" It was not shown {opinion.left_out} commands and changes." if opinion.left_out else "")


def told(opinion: Opinion, result: Result) -> Iterator[Told]:
    texts = {it.id: it.text for it in result.requirements}
    for it in opinion.statements:
        cites = ", ".join([*(f"command {number}" for number in it.commands), *it.changes])
        subject = texts.get(it.subject) or it.subject or "The work as a whole"
        yield Told(
            _WORDS[it.about].get(it.opinion, "unclear"), subject, it.reason, cites, _BESIDE[it.agrees_with(result)]
        )
