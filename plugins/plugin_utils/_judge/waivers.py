"""Reading waivers, and telling which covers a finding."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import field_validator

from .._model.expect import matches
from .._model.finding import Finding
from .._model.site import Waiver, load_entries
from .._model.userfile import unknown
from .rules import RULES


class _WrittenWaiver(Waiver):
    """A stored run may hold a waiver for a rule that does not exist. A new one may not."""

    @field_validator("rule")
    @classmethod
    def _names_a_rule(cls, glob: str) -> str:
        if not any(fnmatchcase(rule, glob.lower()) for rule in RULES):
            raise ValueError(unknown("rule", glob, RULES))
        return glob


def load_waivers(given: object, base: Path, origin: str) -> list[Waiver]:
    return [Waiver(**dict(waiver)) for waiver in load_entries(_WrittenWaiver, given, base, origin)]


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
