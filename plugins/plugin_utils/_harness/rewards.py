"""A verdict as the numbers that a harness averages. They are a campaign's rates."""

from __future__ import annotations

from .._model.campaign import Planned
from .._model.result import Result
from .._report.campaign import rates
from .._report.campaign.facts import facts_of

_MEASURES = {"met": rates.HEADLINE["met"], "lasting": rates.success, "clean": rates.clean}


def rewards(result: Result) -> dict[str, float | None]:
    """None: a gap hides the answer."""
    facts = facts_of(0, Planned.model_construct(), result)  # type: ignore[call-arg]
    found = {name: measure(facts) for name, measure in _MEASURES.items()}
    return {name: None if value is None else float(value) for name, value in found.items()}
