"""Which waiver covers a finding."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from fnmatch import fnmatchcase

from .._model.expect import matches
from .._model.finding import Finding
from .._model.site import Waiver


def waiver_for(finding: Finding, waivers: Iterable[Waiver], day: date) -> str | None:
    """The reason of the first that fits. `day` is the run's own, so a stored run keeps its verdict."""
    for waiver in waivers:
        if (
            fnmatchcase(finding.rule, waiver.rule.lower())
            and fnmatchcase(finding.node, waiver.node)
            and (waiver.subject == "*" or matches([waiver.subject], finding.subject))
            and (waiver.expires is None or day <= waiver.expires)
        ):
            return waiver.reason
    return None
