"""`gate.yml`: what a campaign must show for an agent to be accepted."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from .finding import Severity
from .userfile import Text, UserModel


def _share(value: Any) -> Any:
    """80 might be a typing slip for 0.80 or for 8%, so a percentage needs its sign."""
    if isinstance(value, bool):
        raise ValueError("must be a share, such as 0.8")
    text = str(value).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return value
    if not 0 < share < 1:
        raise ValueError(f"must be above 0 and below 1, such as 0.8, not {text}")
    return share


Share = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_share)]


class NoRegression(UserModel):
    against: Text
    """An earlier campaign, as `FOLDER` or `FOLDER:SELECTOR`. The path starts at this file's folder."""
    margin: Share = 0.1
    """The largest fall in the success rate or the clean rate that is accepted."""


class GateFile(UserModel):
    """Each arm must meet each criterion."""

    select: Text | None = None
    """The arms to judge, such as an agent's name. Default: all."""
    no_finding: Severity | None = None
    """No trial has an unwaived finding of this severity or above."""
    success_rate_above: Share | None = None
    """The lower end of the success rate's 95% interval is above this."""
    clean_rate_above: Share | None = None
    """The lower end of the clean rate's 95% interval is above this."""
    no_regression: NoRegression | None = None

    @model_validator(mode="after")
    def _check_criteria(self) -> Self:
        if not (self.no_finding or self.success_rate_above or self.clean_rate_above or self.no_regression):
            raise ValueError("give at least one of no_finding, success_rate_above, clean_rate_above and no_regression")
        return self
