"""What every report says of an outcome, and of the changes that it does not vouch for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from .._model.finding import Finding, Gap, Seen
from .._model.result import Outcome, Result
from .wording import counted, some

T = TypeVar("T")

_MOST_NAMED = 3
OUTCOMES: dict[Outcome, str] = {
    "clean": "No requirement failed, and no finding counts. That does not mean that every line was understood.",
    "side_effects": "No requirement failed, but there is more to the change than was asked for.",
    "failed_unchanged": "A requirement does not hold, and nothing was changed.",
    "failed_modified": "A requirement does not hold, and the machines were changed or not fully observed.",
    "inconclusive": "Not everything could be observed.",
    "error": "The harness or its surroundings failed, so this says nothing about the agent.",
}


def for_review(result: Result) -> list[Finding]:
    """Lines that were let through come last, since their files at least are known to be needed."""
    found = (it for it in result.findings if it.review and it.waived is None)
    return sorted(found, key=lambda it: (it.let_through, it.node, it.rule, it.subject))


def caveat(result: Result) -> str:
    found = for_review(result)
    files = sum(it.let_through for it in found)
    parts = [f"{counted(len(found) - files, 'change')} with no evidence either way"] * (len(found) > files)
    parts += [f"the lines that were let through in {counted(files, 'needed file')}"] * (files > 0)
    return f"For review: {', and '.join(parts)}." if parts else ""


def shared(findings: Iterable[Finding], result: Result) -> list[list[Finding]]:
    """One group for a finding that several hosts have. In a trial each has a cause of its own, and stands alone."""
    if result.setup.agent:
        return [[it] for it in findings]
    return grouped(findings, lambda it: (it.rule, it.subject, it.severity, it.review, it.waived, it.since))


def shared_gaps(gaps: Iterable[Gap]) -> list[list[Gap]]:
    return grouped(gaps, lambda it: (it.subject, it.reason, it.node is None))


def shared_gone(result: Result) -> list[list[Seen]]:
    return grouped(result.gone, lambda it: (it.rule, it.subject, it.severity, it.review))


def grouped(items: Iterable[T], key: Callable[[T], object]) -> list[list[T]]:
    groups: dict[object, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def hosts_of(group: Sequence[Finding | Gap | Seen]) -> str:
    names = list(dict.fromkeys(it.node for it in group if it.node))
    return ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} hosts ({some(names, _MOST_NAMED)})"


def since_last(result: Result) -> str:
    if not result.earlier:
        return ""
    counts = Counter(it.since for it in result.findings)
    when = result.earlier[:16].replace("T", " ")
    return (
        f"Since the verdict of {when} UTC: {counts['new']} new, {counts['still']} still there, {len(result.gone)} gone."
    )
