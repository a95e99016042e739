"""The verdict on a run. It depends on nothing but the run folder: not on a node, the clock or the environment."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from .._model.finding import SEVERITIES, Finding, Gap
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trace import Command, read_commands
from .._model.trial import Trial
from .node import NodeVerdict, judge_node
from .outcome import hygiene_of, outcome_of, requirements_of, score_of

_KEPT_OUTPUT = 500


def judge(run: RunFolder, trial: Trial | None = None, on_node: Callable[[NodeVerdict], None] | None = None) -> Result:
    """`trial` takes the place of the stored record. Nodes are held one at a time, and `on_node` is shown each."""
    trial = trial or run.read_trial()
    commands: dict[str, list[Command]] = defaultdict(list)
    for command in read_commands(run.trace_file):
        commands[command.node].append(
            command.model_copy(update={"stdout": "", "stderr": command.stderr[:_KEPT_OUTPUT]})
        )

    findings: list[Finding] = []
    gaps = [*trial.gaps, *_requirement_gaps(trial)]
    changed = False
    for node in trial.judged_nodes:
        verdict = judge_node(run, trial, node, sorted(commands[node], key=lambda command: command.id))
        findings += verdict.findings
        gaps += verdict.gaps
        changed |= verdict.changed
        if on_node:
            on_node(verdict)
        del verdict

    findings.sort(key=lambda it: (-SEVERITIES.index(it.severity), it.node, it.rule, it.subject))
    gaps = list({(gap.node, gap.subject, gap.reason): gap for gap in gaps}.values())
    return Result(
        outcome="error" if trial.faults else outcome_of(trial.checks, findings, gaps, changed=changed),
        error="\n".join(dict.fromkeys(trial.faults)) or None,
        claimed_success=trial.claimed_success,
        score=score_of(trial.checks),
        hygiene=hygiene_of(findings),
        requirements=requirements_of(trial.checks),
        findings=findings,
        gaps=gaps,
        timings=trial.timings,
        setup=trial.setup,
    )


def _requirement_gaps(trial: Trial) -> list[Gap]:
    if trial.kind == "evaluate" and not trial.checks:
        return [Gap(subject="requirements", reason="no check was run, so nothing says that the task was done")]
    return [
        Gap(subject=check.id, reason=f"not evaluated ({check.phase}): {check.detail or 'no reason was given'}")
        for check in trial.checks
        if check.held is None
    ]
