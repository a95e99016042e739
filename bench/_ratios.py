"""How a benchmark states its result."""

from __future__ import annotations


def report(what: str, figures: str, ratio: float, target: float) -> bool:
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{what}: {figures}; ratio {ratio:.3f}, target at most {target:.3f}: {verdict}", flush=True)
    return ratio <= target
