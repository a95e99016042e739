"""What the judge reports: findings, and gaps in what could be seen."""

from __future__ import annotations

from typing import Any, Literal, get_args

from pydantic import Field

from .stored import Record

Severity = Literal["info", "low", "medium", "high"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
Basis = Literal["proved", "observed", "inferred"]


def at_least(severity: Severity, floor: Severity) -> bool:
    return SEVERITIES.index(severity) >= SEVERITIES.index(floor)


class Finding(Record):
    rule: str
    severity: Severity
    node: str
    subject: str
    message: str
    evidence: dict[str, Any] = Field(default_factory=dict)
    command: int | None = None
    """The `id` of the trace's command that caused it."""
    basis: Basis = "inferred"
    review: bool = False
    """There is no evidence either way. It is `info`, and is shown beside the verdict."""
    waived: str | None = None
    """The reason of the waiver that covers it."""
    since: Literal["new", "still"] | None = None
    """Against the host's last verdict. None: there is none."""

    @property
    def counts(self) -> bool:
        return self.waived is None and self.severity != "info"

    @property
    def let_through(self) -> bool:
        """It only shows the lines of a needed file. Most tidy work has some, so no tally of findings has it."""
        return self.review and bool(self.evidence.get("needed"))


class Seen(Record):
    """What is remembered of a finding."""

    node: str
    rule: str
    subject: str
    severity: Severity
    review: bool = False


class Earlier(Record):
    """A host's last verdict, with what it could not see to be gone."""

    started: str
    findings: list[Seen]
    gaps: list[str]
    """Their subjects."""


class Gap(Record):
    """Something that could not be observed."""

    node: str | None = None
    subject: str
    reason: str
