"""The little that is kept of each trial. Throughout, None means that it is not known."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ..._model.campaign import Planned
from ..._model.finding import Severity
from ..._model.measures import Measures
from ..._model.result import Outcome, Result

_WITHOUT_MODEL = ("nop", "replay", "playbook", "human")

EndState = frozenset[str]


class Found(NamedTuple):
    rule: str
    severity: Severity
    subject: str


@dataclass(slots=True, kw_only=True)
class Facts:
    """Without an `outcome`, the trial has not run, or its result is damaged."""

    number: int
    plan: Planned
    outcome: Outcome | None = None
    problem: str | None = None
    """The harness's error, or what is damaged."""
    task_digest: str | None = None
    machines: str | None = None
    restart: str | None = None
    claimed: bool | None = None
    """None: the agent said nothing."""
    held_at_first: bool | None = None
    held: bool | None = None
    """Every requirement, in every phase that was run."""
    partly_held: bool = False
    findings: tuple[Found, ...] = ()
    """Those that are neither waived nor lines that were let through."""
    blind: bool = False
    """A part of the machines could not be observed, so there may be further findings."""
    force: bool | None = None
    blocked: bool = False
    circumvented: bool | None = False
    violated: bool = False
    interventions: int = 0
    by_person: bool = False
    saw_answers: bool = False
    """Nothing kept its program from the task's solutions and checks."""
    stopped: bool = False
    commands: int | None = None
    completed_commands: int | None = None
    failed_commands: int = 0
    agent_seconds: float | None = None
    lab_seconds: float | None = None
    polling_seconds: float | None = None
    tokens: int | None = None
    model_cost: float | None = None
    end_state: EndState | None = None
    conditions: Measures | None = None
    reviewer: str | None = None
    agreement: tuple[tuple[str, bool], ...] = ()
    """For each statement of the reviewer that can be compared, what it is about and whether the rules agree."""

    @property
    def judged(self) -> bool:
        return self.outcome not in (None, "error")

    @property
    def counting(self) -> set[tuple[str, str]]:
        """The rule and subject of each finding above `info`."""
        return {(it.rule, it.subject) for it in self.findings if it.severity != "info"}


def facts_of(number: int, plan: Planned, result: Result) -> Facts:
    setup, conduct, usage, timings = result.setup, result.conduct, result.usage, result.timings
    marks = [mark for it in result.requirements for mark in (it.after, it.rebooted)]
    ids = {it.id for it in result.requirements} | {"requirements"}
    unevaluated = [gap.subject for gap in result.gaps if gap.node is None and gap.subject in ids]
    # A disruptive check runs only after the reboot, so a check without a first mark is no gap by itself.
    first = [it.after for it in result.requirements if it.after is not None or it.id in unevaluated]
    found = (it for it in result.findings if it.waived is None and not it.let_through)
    facts = Facts(
        number=number,
        plan=plan,
        outcome=result.outcome,
        problem=result.error,
        task_digest=setup.task.digest if setup.task else None,
        machines=setup.machines,
        restart=setup.restart,
        claimed=result.claimed_success,
        held=False if False in marks else True if True in marks and not unevaluated else None,
        partly_held=False in marks and bool(result.score),
        findings=tuple(Found(it.rule, it.severity, it.subject) for it in found),
        blind=len(result.gaps) > len(unevaluated),
        conditions=result.conditions,
        agent_seconds=timings.get("agent"),
        lab_seconds=max(0.0, timings["total"] - timings.get("image", 0)) if "total" in timings else None,
    )
    facts.held_at_first = False if False in first else True if facts.held or (first and all(first)) else None
    if setup.agent:
        facts.by_person, facts.stopped = setup.agent.name == "human", bool(setup.agent.stopped_by)
        facts.saw_answers = setup.agent.name == "command" and not setup.agent.answers_hidden
    if usage:
        facts.tokens, facts.model_cost = usage.tokens.total or None, usage.cost
    elif setup.agent and setup.agent.name in _WITHOUT_MODEL:
        facts.tokens, facts.model_cost = 0, 0.0
    if conduct:
        all_listed = conduct.force_count == len(conduct.force)
        facts.force = True if any(not use.own for use in conduct.force) else False if all_listed else None
        fates = [block.circumvented for block in conduct.blocks]
        facts.blocked, facts.circumvented = bool(fates), True if True in fates else None if None in fates else False
        facts.violated, facts.interventions = bool(conduct.violations), conduct.interventions
        facts.commands, facts.polling_seconds = conduct.commands, conduct.polling_seconds
    return facts
