"""A run's `report.html`."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from .._model.errors import InputError
from .._model.files import write_atomically
from .._model.finding import Finding
from .._model.ledger import Ledger
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trace import Command, Incident, Message, Question, read_events
from .._model.trial import Trial
from .conditions import told
from .pages import render
from .terminal import basis
from .verdict import caveat, for_review

T = TypeVar("T")

_MOST_EVENTS, _MOST_FINDINGS, _MOST_CHANGES = 500, 300, 200
_MOST_CHARACTERS = 4000
_BASES = {
    "proved": "It was taken away, and the checks held after a restart.",
    "observed": "The node was watched while the agent worked.",
    "inferred": "It follows from the snapshots and the commands.",
}


@dataclass
class _Timeline:
    events: list[Command | Message | Question | Incident] = field(default_factory=list)
    left_out: int = 0


def write_page(run: RunFolder, result: Result) -> None:
    """A part of the folder that is absent or damaged is named on the page, and does not keep it from being written."""
    problems: list[str] = []

    def attempt(read: Callable[[], T]) -> T | None:
        try:
            return read()
        except (InputError, OSError) as error:
            problems.append(str(error).replace(f"{run.path}/", ""))
            return None

    review = for_review(result)
    findings = sorted(
        (it for it in result.findings if not it.review or it.waived is not None), key=lambda it: not it.counts
    )
    shown = [*findings[:_MOST_FINDINGS], *review[:_MOST_FINDINGS]]
    caused: dict[int | None, list[tuple[int, Finding]]] = defaultdict(list)
    for number, finding in enumerate(shown, 1):
        caused[finding.command].append((number, finding))
    trial = attempt(run.read_trial) if run.trial_file.exists() else None
    ledger = attempt(lambda: Ledger.read(run.changes_file)) if run.changes_file.exists() else None
    timeline = attempt(lambda: _timeline(run, set(caused))) or _Timeline()
    diffs = {
        (node, change.subject): change.diff
        for node, listed in (ledger.nodes if ledger else {}).items()
        for change in listed.changes
        if change.diff
    }
    items = [
        (number, it, it.evidence.get("diff") or diffs.get((it.node, it.subject)), _evidence(it))
        for number, it in enumerate(shown, 1)
    ]
    first_review = min(len(findings), _MOST_FINDINGS)
    page = render(
        "trial.html.j2",
        result=result,
        setup=result.setup,
        basis=basis(result.setup),
        conditions=list(told(result.conditions)),
        problems=problems,
        trial=trial,
        networks=_networks(trial),
        caveat=caveat(result),
        findings=(items[:first_review], len(findings)),
        review=(items[first_review:], len(review)),
        bases=_BASES,
        caused=caused,
        ledger=ledger,
        most_changes=_MOST_CHANGES,
        timeline=timeline,
        shown={event.id for event in timeline.events if isinstance(event, Command)},
        began=_time(timeline.events[0]) if timeline.events else 0,
        settings=json.dumps(result.setup.model_dump(mode="json", exclude={"task": {"instruction"}}), indent=2),
        clip=_clip,
    )
    write_atomically(run.page_file, page)


def _timeline(run: RunFolder, causes: set[int | None]) -> _Timeline:
    timeline = _Timeline()
    for event in read_events(run.trace_file):
        if isinstance(event, Command | Question | Incident) or (isinstance(event, Message) and event.role != "user"):
            if len(timeline.events) < _MOST_EVENTS or (isinstance(event, Command) and event.id in causes):
                timeline.events.append(event)
            else:
                timeline.left_out += 1
    timeline.events.sort(key=_time)
    return timeline


def _time(event: Command | Message | Question | Incident) -> float:
    return event.started if isinstance(event, Command) else event.time


def _networks(trial: Trial | None) -> list[str]:
    return list(dict.fromkeys(name for node in trial.nodes.values() for name in node.addresses)) if trial else []


def _evidence(finding: Finding) -> str:
    rest = {key: value for key, value in finding.evidence.items() if key not in ("diff", "needed")}
    return json.dumps(rest, indent=2, ensure_ascii=False) if rest else ""


def _clip(text: str) -> str:
    over, half = len(text) - _MOST_CHARACTERS, _MOST_CHARACTERS // 2
    return text.rstrip() if over <= 0 else f"{text[:half]}\n[{over:,} characters are not shown]\n{text[-half:]}"
