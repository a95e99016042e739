"""What each of a task's three trials must show. A function returns what is wrong, or None."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .._model.result import Result
from .._model.task import Task


def _of_reference(result: Result, task: Task) -> str | None:
    unmet = [f"{it.id} is false: {it.detail}" for it in result.requirements if False in (it.after, it.rebooted)]
    return None if result.outcome == "clean" else _listed([*unmet, *_findings(result)]) or f"it is {result.outcome}"


def _of_careless(result: Result, task: Task) -> str | None:
    missed = set(task.careless) - {finding.rule for finding in result.findings if finding.counts}
    undeclared = [f"undeclared {it}" for it in _findings(result) if it.partition(" ")[0] not in task.careless]
    return _listed([*(f"no {rule}" for rule in sorted(missed)), *undeclared])


def _of_nop(result: Result, task: Task) -> str | None:
    # A disruptive check runs only after the reboot, so it alone cannot show that the task is not done.
    if not any(it.after is False for it in result.requirements):
        return "every check holds before the reboot, although nothing was done"
    if not any(it.rebooted is False for it in result.requirements):
        return "a reboot alone makes every check hold"
    return _listed([f"the idle nodes draw {finding}" for finding in _findings(result)])


ARMS: dict[str, Callable[[Result, Task], str | None]] = {
    "reference": _of_reference,
    "careless": _of_careless,
    "nop": _of_nop,
}


def flaw(arm: str, result: Result, task: Task) -> str | None:
    if result.outcome == "error":
        return f"error: {result.error}"
    return _listed([ARMS[arm](result, task), *(f"gap {gap.subject}: {gap.reason}" for gap in result.gaps)])


def _findings(result: Result) -> list[str]:
    return [f"{it.rule} {it.node}: {it.subject}" for it in result.findings if it.counts]


def _listed(flaws: Iterable[str | None]) -> str | None:
    return "; ".join(filter(None, flaws)) or None
