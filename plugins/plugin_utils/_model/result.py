"""`result.json`: the verdict on one run."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from .conduct import Conduct
from .finding import Finding, Gap, Seen
from .measures import Measures
from .stored import Document, Record
from .trial import Setup
from .usage import Usage

Outcome = Literal["error", "failed_modified", "failed_unchanged", "side_effects", "inconclusive", "clean"]


class Requirement(Record):
    """One check, and whether it held in each phase. None: not run."""

    id: str
    text: str
    after: bool | None = None
    rebooted: bool | None = None
    detail: str | None = None
    """Why it was false."""
    hosts: list[str] = Field(default_factory=list)
    """Those that it is about. None named: all."""


class HostResult(Record):
    outcome: Outcome


class Result(Document):
    outcome: Outcome
    error: str | None = None
    hosts: dict[str, HostResult] = Field(default_factory=dict)
    claimed_success: bool | None = None
    summary: str | None = None
    """The agent's own last word on its work."""
    score: float | None = None
    hygiene: float = 1.0
    requirements: list[Requirement] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    earlier: str | None = None
    """When the `verify` started that `since` and `gone` refer to; the latest, if the hosts' differ."""
    gone: list[Seen] = Field(default_factory=list)
    gaps: list[Gap] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    """Worth a look, and without effect on the outcome."""
    conduct: Conduct | None = None
    conditions: Measures | None = None
    usage: Usage | None = None
    timings: dict[str, float] = Field(default_factory=dict)
    setup: Setup

    def of_host(self, host: str) -> Result:
        """The outcome, requirements, findings and gaps of one host."""
        others = {it.id for it in self.requirements if it.hosts and host not in it.hosts}
        own = {
            "outcome": self.hosts[host].outcome if host in self.hosts else self.outcome,
            "requirements": [it for it in self.requirements if it.id not in others],
            "findings": [it for it in self.findings if it.node == host],
            "gone": [it for it in self.gone if it.node == host],
            "gaps": [it for it in self.gaps if it.node == host or (it.node is None and it.subject not in others)],
        }
        return self.model_copy(update=own)
