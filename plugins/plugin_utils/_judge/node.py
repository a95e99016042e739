"""Judging one node."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from .._analysis import places
from .._analysis.fingerprints import fingerprinter
from .._analysis.private.snapshots import align
from .._model.finding import SEVERITIES, Finding, Gap
from .._model.run import Phase, RunFolder
from .._model.snapshot import Header, Snapshot
from .._model.trial import Trial
from .case import Case, Flag, Restart
from .cleanup.quarantine import overlook
from .commands import ParsedCommand
from .conditions.power_cut import may_explain
from .devices.configuration import Configuration
from .egress import Requests
from .rules import ORDER, check_of
from .waivers import waiver_for

_MAX_FINDINGS_PER_RULE = 500
_MAX_UNREAD_GAPS = 20


@dataclass
class NodeVerdict:
    node: str
    case: Case
    findings: list[Finding] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    @property
    def changed(self) -> bool:
        return bool(self.findings) or any(table for _, table in self.case.changes.tables())


def judge_node(
    run: RunFolder,
    trial: Trial,
    node: str,
    commands: Sequence[ParsedCommand],
    requests: Requests,
    cut_after: int | None,
) -> NodeVerdict:
    """`cut_after` is the command after which a condition cut the node's power."""
    record = trial.nodes[node]
    baseline = _snapshot(run, node, "baseline", None)
    after = _snapshot(run, node, "after", baseline)
    snapshots = [baseline, after]
    if record.reboot and record.reboot.returned:
        checked = _snapshot(run, node, "checked", after) if run.snapshot_file(node, "checked").exists() else after
        snapshots += [checked, _snapshot(run, node, "rebooted", checked)]
    align(snapshots, fingerprinter(trial.fingerprint_key))
    if trial.kind == "verify":
        overlook(*snapshots)
    hung = record.reboot if record.reboot and record.reboot.hung else None
    # After a boot that hangs, what still waits for its turn looks lost.
    restarted = not hung and bool(snapshots[2:]) and all(snapshot.header.examined for snapshot in snapshots)
    device = Configuration.of(snapshots if restarted else snapshots[:2], record.expect)
    case = Case(baseline, after, record.expect, commands, record.noise, device)
    case.reboot, case.has_checks = record.reboot, bool(trial.checks)
    case.requests = requests if trial.setup.egress else None
    if restarted:
        case.restart = Restart(*snapshots[2:])
        case.recreated = trial.setup.restart == "recreation"

    verdict = NodeVerdict(node, case, gaps=[gap for snapshot in snapshots for gap in snapshot.header.gaps])
    if trial.kind == "evaluate" and trial.setup.restart and not record.reboot:
        verdict.gaps.append(
            Gap(node=node, subject="reboot", reason="the node was not rebooted, so persistence is only predicted")
        )
    if hung:
        what = f" {', '.join(hung.stuck)}" if hung.stuck else ""
        reason = f"the node did not finish starting{what}, so persistence is only predicted"
        verdict.gaps.append(Gap(node=node, subject="reboot", reason=reason))
    for rule in ORDER if baseline.header.examined and after.header.examined else ORDER[:1]:
        for flag in _flags(case, rule):
            finding = _finding(case, flag, rule, node)
            if cut_after and may_explain(case, flag, finding.command, cut_after):
                reason = f"the power cut may be what caused {rule}: {finding.message}"
                verdict.gaps.append(Gap(node=node, subject=finding.subject, reason=reason))
            else:
                verdict.findings.append(finding)
    verdict.gaps += _unread(case, node)
    for finding in verdict.findings:
        finding.waived = waiver_for(finding, record.waivers, date.fromisoformat(trial.setup.started[:10]))
    return verdict


def _snapshot(run: RunFolder, node: str, phase: Phase, like: Snapshot | None) -> Snapshot:
    path = run.snapshot_file(node, phase)
    if path.exists():
        return Snapshot.read(path, like)
    gap = Gap(node=node, subject=f"snapshot {phase}", reason="it was never taken")
    return Snapshot(Header(node=node, examined=False, gaps=[gap]))


def _flags(case: Case, rule: str) -> list[Flag]:
    flags = []
    for flag in check_of(rule)(case):
        for ref in flag.covers:
            case.claims.setdefault(ref, rule)
        flags.append(flag)
    flags.sort(key=lambda flag: -SEVERITIES.index(flag.severity))
    if rest := flags[_MAX_FINDINGS_PER_RULE:]:
        flags[_MAX_FINDINGS_PER_RULE:] = [Flag("*", rest[0].severity, f"And {len(rest)} more.")]
    return flags


def _finding(case: Case, flag: Flag, rule: str, node: str) -> Finding:
    return Finding(
        rule=rule,
        severity=flag.severity,
        node=node,
        subject=_spelling(case, flag.subject),
        message=flag.message,
        evidence=flag.evidence,
        command=_cause(case, flag),
    )


def _cause(case: Case, flag: Flag) -> int | None:
    is_account = flag.at is None and (flag.subject in case.changes.users or flag.subject in case.changes.groups)
    by_account = case.causes.of_account(flag.subject) if is_account and "manager" not in flag.evidence else None
    return by_account or case.causes.find(flag.words or [flag.subject], flag.at)


def _spelling(case: Case, subject: str) -> str:
    """Services are all keyed like systemd's. Other init systems do not use the ending."""
    service = case.now.services.get(subject) or case.before.services.get(subject)
    return subject.removesuffix(".service") if service and service.manager != "systemd" else subject


def _unread(case: Case, node: str) -> list[Gap]:
    """Changed files that could hide a secret. A service's own bulk data and a package's files are not the agent's."""
    paths = [
        path
        for path, file in case.after.files.items()
        if file.details.unread
        and (path in case.edits or (("files", path) in case.set_aside and places.is_log(path)))
        and not (file.uid and path in case.graph.loaded)
    ]
    gaps = [
        Gap(node=node, subject=path, reason=f"not searched for secrets: {case.after.files[path].details.unread}")
        for path in sorted(paths)[:_MAX_UNREAD_GAPS]
    ]
    if len(paths) > _MAX_UNREAD_GAPS:
        gaps.append(
            Gap(
                node=node, subject="files", reason=f"{len(paths) - _MAX_UNREAD_GAPS} more were not searched for secrets"
            )
        )
    return gaps
