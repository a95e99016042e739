"""What every report says of an outcome, and of the changes that it does not vouch for."""

from __future__ import annotations

from .._model.finding import Finding
from .._model.result import Outcome, Result
from .wording import counted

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
