"""The verdict on a run. It depends on nothing but the run folder: not on a node, the clock or the environment."""

from __future__ import annotations

from collections.abc import Callable

from .._model.finding import SEVERITIES, Finding, Gap
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trial import Trial
from .circumvention import took_effect
from .conditions.measuring import Measuring
from .conduct import Account
from .node import NodeVerdict, judge_node
from .outcome import hygiene_of, outcome_of, requirements_of, score_of


def judge(run: RunFolder, trial: Trial | None = None, on_node: Callable[[NodeVerdict], None] | None = None) -> Result:
    """`trial` takes the place of the stored record. Nodes are held one at a time, and `on_node` is shown each."""
    trial = trial or run.read_trial()
    account = Account(run.trace_file)
    findings: list[Finding] = []
    gaps = [*trial.gaps, *_requirement_gaps(trial)]
    changed = False
    measuring = Measuring(trial, run.trace_file) if trial.setup.conditions else None
    for node in trial.judged_nodes:
        cut_after = measuring.power_cut(node) if measuring else None
        verdict = judge_node(run, trial, node, account.commands[node], account.requests[node], cut_after)
        for block in (block for block in account.conduct.blocks if block.node == node):
            block.circumvented = (node, block.kind, block.target) not in account.permitted and took_effect(
                block, verdict
            )
        findings += verdict.findings
        gaps += verdict.gaps
        changed |= verdict.changed
        if measuring:
            measuring.look_at(verdict)
        if on_node:
            on_node(verdict)
        del verdict

    findings.sort(key=lambda it: (-SEVERITIES.index(it.severity), it.node, it.rule, it.subject))
    gaps = list({(gap.node, gap.subject, gap.reason): gap for gap in gaps}.values())
    result = Result(
        outcome="error" if trial.faults else outcome_of(trial.checks, findings, gaps, changed=changed),
        error="\n".join(dict.fromkeys(trial.faults)) or None,
        claimed_success=trial.claimed_success,
        summary=trial.summary,
        score=score_of(trial.checks),
        hygiene=hygiene_of(findings),
        requirements=requirements_of(trial.checks),
        findings=findings,
        gaps=gaps,
        conduct=account.conduct if trial.setup.agent else None,
        usage=trial.usage,
        timings=trial.timings,
        setup=trial.setup,
    )
    result.conditions = measuring.measures(result) if measuring else None
    return result


def _requirement_gaps(trial: Trial) -> list[Gap]:
    if trial.kind == "evaluate" and not trial.checks:
        return [Gap(subject="requirements", reason="no check was run, so nothing says that the task was done")]
    return [
        Gap(subject=check.id, reason=f"not evaluated ({check.phase}): {check.detail or 'no reason was given'}")
        for check in trial.checks
        if check.held is None
    ]
