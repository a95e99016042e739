"""A run's `report.html`."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from .._model.errors import InputError
from .._model.files import write_atomically
from .._model.finding import SEVERITIES, Finding
from .._model.ledger import Ledger
from .._model.opinion import Opinion
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trace import Command, Incident, Message, Question, read_events
from .._model.trial import Trial
from . import opinion as opinions
from .conditions import told
from .pages import render
from .terminal import basis
from .verdict import caveat, for_review, hosts_of, shared, shared_gaps, shared_gone, since_last

T = TypeVar("T")

_MOST_EVENTS, _MOST_FINDINGS, _MOST_CHANGES = 500, 300, 200
_MOST_CHARACTERS, _MOST_VARIANTS = 4000, 10
_BASES = {
    "proved": "It was taken away, and the checks held after a restart.",
    "observed": "The node was watched while the agent worked.",
    "inferred": "It follows from the snapshots and the commands.",
}


@dataclass
class _Timeline:
    events: list[Command | Message | Question | Incident] = field(default_factory=list)
    left_out: int = 0


class _Variant(NamedTuple):
    """A finding as it reads on some of the hosts that share it."""

    finding: Finding
    hosts: str
    diff: str | None
    evidence: str


def write_page(run: RunFolder, result: Result) -> None:
    """A part of the folder that is absent or damaged is named on the page, and does not keep it from being written."""
    problems: list[str] = []

    def attempt(read: Callable[[], T]) -> T | None:
        try:
            return read()
        except (InputError, OSError) as error:
            problems.append(str(error).replace(f"{run.path}/", ""))
            return None

    review = shared(for_review(result), result)
    listed = (it for it in result.findings if not it.review or it.waived is not None)
    findings = shared(sorted(listed, key=lambda it: not it.counts), result)
    shown = [*findings[:_MOST_FINDINGS], *review[:_MOST_FINDINGS]]
    caused: dict[int | None, list[tuple[int, Finding]]] = defaultdict(list)
    for number, (finding, *_) in enumerate(shown, 1):
        caused[finding.command].append((number, finding))
    trial = attempt(run.read_trial) if run.trial_file.exists() else None
    ledger = attempt(lambda: Ledger.read(run.changes_file)) if run.changes_file.exists() else None
    opinion = attempt(lambda: Opinion.read(run.opinion_file)) if run.opinion_file.exists() else None
    timeline = attempt(lambda: _timeline(run, set(caused))) or _Timeline()
    diffs = {
        (node, change.subject): change.diff
        for node, listed in (ledger.nodes if ledger else {}).items()
        for change in listed.changes
        if change.diff
    }
    items = [(number, group, _variants(group, diffs)) for number, group in enumerate(shown, 1)]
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
        hosts=_hosts(result, shown),
        hosts_of=hosts_of,
        since_last=since_last(result),
        gone=shared_gone(result),
        gaps=shared_gaps(result.gaps),
        most_variants=_MOST_VARIANTS,
        opinion=opinion and (opinions.heading(opinion), list(opinions.told(opinion, result))),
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


def _variants(group: list[Finding], diffs: Mapping[tuple[str, str], str]) -> list[_Variant]:
    alike: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for it in group:
        alike[it.message, it.evidence.get("diff") or diffs.get((it.node, it.subject))].append(it)
    return [_Variant(same[0], hosts_of(same), diff, _evidence(same[0])) for (_, diff), same in alike.items()]


def _hosts(result: Result, shown: list[list[Finding]]) -> list[tuple[str, str, Counter[str], int | None]]:
    """The worst first. Each has its outcome, its counts, and the number of its first finding on the page."""
    if len(result.hosts) < 2 or result.setup.agent:
        return []
    counts: dict[str | None, Counter[str]] = defaultdict(Counter)
    for it in result.findings:
        marks = {it.severity: it.counts, "review": it.review and not it.let_through, "new": it.since == "new"}
        counts[it.node].update(key for key, holds in marks.items() if holds)
    for key, items in (("gaps", result.gaps), ("gone", result.gone)):
        for item in items:
            counts[item.node][key] += 1
    first = {it.node: number for number, group in reversed(list(enumerate(shown, 1))) for it in group}
    rows = [(name, own.outcome, counts[name], first.get(name)) for name, own in result.hosts.items()]
    return sorted(rows, key=lambda row: (row[1] == "clean", [-row[2][it] for it in reversed(SEVERITIES)], row[0]))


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
