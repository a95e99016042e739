"""What `aftermath compare` says of two runs."""

from __future__ import annotations

from collections.abc import Sequence

from .._analysis import since
from .._model.errors import InputError
from .._model.finding import Finding, Seen
from .._model.result import Result
from .._model.run import RunFolder
from .verdict import grouped, hosts_of
from .wording import Block, some


def compare(a: RunFolder, b: RunFolder) -> list[Block]:
    old, new = _result(a), _result(b)
    hosts = sorted(_hosts(old) & _hosts(new))
    if not hosts:
        raise InputError(f"{a.path} and {b.path} have no host in common.")
    earlier = {host: since.remembered(old, host) for host in hosts}
    since.mark(new, earlier)
    blocks: list[Block] = [_about("A", a, old), _about("B", b, new)]
    if alone := _hosts(old) ^ _hosts(new):
        blocks.append(f"Left out, since only one run has them: {some(sorted(alone))}.")
    outcomes = {host: (old.of_host(host).outcome, new.of_host(host).outcome) for host in hosts}
    for same in grouped((it for it in hosts if len(set(outcomes[it])) > 1), outcomes.__getitem__):
        blocks.append(f"From {' to '.join(outcomes[same[0]])}: {some(same)}.")
    still = [it for it in new.findings if it.since == "still"]
    accounted = {(it.node, it.rule, it.subject) for group in (still, new.gone) for it in group}
    unseen = [it for host in hosts for it in earlier[host].findings if (it.node, it.rule, it.subject) not in accounted]
    lists: dict[str, Sequence[Finding | Seen]] = {
        "New": [it for it in new.findings if it.since == "new"],
        "Gone": new.gone,
        "Still there": still,
        "Out of B's sight": unseen,
    }
    for title, findings in lists.items():
        blocks += ["", _table(title, findings)] if findings else []
    return blocks if any(lists.values()) else [*blocks, "Neither has a finding."]


def _result(run: RunFolder) -> Result:
    if not run.result_file.exists():
        raise InputError(f"{run.path} has no {run.result_file.name}. A run is compared with another that has ended.")
    return Result.read(run.result_file)


def _hosts(result: Result) -> set[str]:
    return {*result.hosts, *(it.node for it in result.findings)}


def _about(letter: str, run: RunFolder, result: Result) -> str:
    return f"{letter}: {run.path} ({result.outcome}, {result.setup.started[:16].replace('T', ' ')} UTC)"


def _table(title: str, findings: Sequence[Finding | Seen]) -> list[list[str]]:
    groups = grouped(findings, lambda it: (it.rule, it.subject, it.severity, it.review))
    rows = [["review" if it[0].review else it[0].severity, it[0].rule, it[0].subject, hosts_of(it)] for it in groups]
    return [[f"{title} ({len(rows)})", "Rule", "Subject", "Hosts"], *rows]
