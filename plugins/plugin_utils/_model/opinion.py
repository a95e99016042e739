"""`review.json`: a model's second opinion on a run. It is no part of the verdict."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from .result import Result
from .stored import Document, Record
from .usage import Tokens


class Statement(Record):
    about: Literal["requirement", "change", "tidiness"]
    subject: str
    """A check's id, or a requirement in the model's words; a change as `node: subject`; or empty."""
    opinion: Literal["yes", "no", "unclear"]
    """Whether the requirement is met, the change is needed, or the work is tidy."""
    reason: str
    commands: list[int] = Field(default_factory=list)
    changes: list[str] = Field(default_factory=list)

    def agrees_with(self, result: Result) -> bool | None:
        """None: the model, or the checks and rules, do not say."""
        said: bool | None = None
        if self.about == "tidiness":
            is_blind = any(gap.node for gap in result.gaps)
            said = False if any(it.counts for it in result.findings) else None if is_blind else True
        for it in result.requirements if self.about == "requirement" else ():
            if it.id == self.subject:
                said = False if False in (it.after, it.rebooted) else it.after or it.rebooted
        return None if said is None or self.opinion == "unclear" else said == (self.opinion == "yes")


class Opinion(Document):
    model: str
    statements: list[Statement]
    dropped: int = 0
    """Statements that cited nothing, or something that the run does not have."""
    left_out: int = 0
    """Commands and changes that the model was not shown."""
    tokens: Tokens
