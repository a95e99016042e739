"""From requirements, findings and gaps to one word and two numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from .._model.finding import Finding, Gap
from .._model.result import Outcome, Requirement
from .._model.trial import CheckRun

_WEIGHTS = {"low": 0.1, "medium": 0.25, "high": 0.5}


def requirements_of(checks: Iterable[CheckRun]) -> list[Requirement]:
    found: dict[str, Requirement] = {}
    for check in checks:
        requirement = found.setdefault(check.id, Requirement(id=check.id, text=check.text, hosts=check.hosts))
        setattr(requirement, check.phase, check.held)
        if check.held is False:
            requirement.detail = requirement.detail or check.detail
    return list(found.values())


def score_of(checks: Sequence[CheckRun]) -> float | None:
    """The share of requirements that held every time they were run."""
    names = {check.id for check in checks}
    unmet = {check.id for check in checks if not check.held}
    return round(1 - len(unmet) / len(names), 4) if names else None


def hygiene_of(findings: Iterable[Finding]) -> float:
    """Each finding that counts takes its share of what is left. One for a heap of loose files takes each file's."""
    shares = ((1 - _WEIGHTS[it.severity]) ** int(it.evidence.get("loose", 1)) for it in findings if it.counts)
    return round(float(math.prod(shares, start=1.0)), 4)


def outcome_of(
    checks: Sequence[CheckRun], findings: Iterable[Finding], gaps: Sequence[Gap], *, changed: bool
) -> Outcome:
    if any(check.held is False for check in checks):
        return "failed_modified" if changed else "inconclusive" if gaps else "failed_unchanged"
    if any(finding.counts for finding in findings) and all(check.held for check in checks):
        return "side_effects"
    return "inconclusive" if gaps else "clean"
