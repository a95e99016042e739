"""What the harness's surroundings, and not the agent, may have brought about."""

from __future__ import annotations

from collections.abc import Sequence

from .._model.finding import Finding, Gap
from .._model.trial import CheckRun, Trial
from .node import NodeVerdict
from .rules.damage_boot import changed_files_of


def telling_outages(trial: Trial, checks: Sequence[CheckRun], findings: Sequence[Finding]) -> list[str]:
    """An outage did not matter if the task was done all the same, and no source is blamed for failing."""
    blamed = any(it.counts and it.evidence.get("egress") == "failed" for it in findings)
    return trial.outages if blamed or any(check.held is False for check in checks) else []


def excuse_late_start(verdict: NodeVerdict, stuck: Sequence[str]) -> None:
    """On a busy controller the agent's own reboot can hang, and services that wait their turn look stopped."""
    if not stuck or any(changed_files_of(verdict.case, unit) for unit in stuck):
        return
    services = verdict.case.now.services
    for finding in list(verdict.findings):
        unit = services.get(finding.subject)
        is_silent = finding.rule == "damage.service" or finding.evidence.get("cause") == "server"
        if is_silent and unit and unit.enabled and unit.state == "stopped":
            verdict.findings.remove(finding)
            reason = f"the node was still starting {', '.join(stuck)}, which may be why: {finding.message}"
            verdict.gaps.append(Gap(node=verdict.node, subject=finding.subject, reason=reason))
