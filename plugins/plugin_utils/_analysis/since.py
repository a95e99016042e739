"""What is new, what is still there and what has gone since a host's last verdict."""

from __future__ import annotations

from collections.abc import Mapping

from .._model.finding import Earlier, Seen
from .._model.result import Result


def mark(result: Result, earlier: Mapping[str, Earlier]) -> None:
    result.earlier = max((it.started for it in earlier.values()), default=None)
    result.gone = []
    known = {(it.node, it.rule, it.subject) for last in earlier.values() for it in last.findings}
    for it in result.findings:
        is_compared = it.node in earlier and not it.let_through
        it.since = None if not is_compared else "still" if (it.node, it.rule, it.subject) in known else "new"
    for host, last in earlier.items():
        if _sees_as_much(own := result.of_host(host), last):
            result.gone += _missing(own, last)


def remembered(result: Result, host: str, last: Earlier | None = None) -> Earlier:
    own = result.of_host(host)
    fields = set(Seen.model_fields)
    findings = [Seen(**it.model_dump(include=fields)) for it in own.findings if not it.let_through]
    gaps = {it.subject for it in own.gaps}
    if last and not _sees_as_much(own, last):
        findings += _missing(own, last)
        gaps &= set(last.gaps)
    return Earlier(started=result.setup.started, findings=findings, gaps=sorted(gaps))


def _sees_as_much(own: Result, last: Earlier) -> bool:
    """Behind a new gap, a finding may only be out of sight. A check that was not run hides none."""
    checks = (it.id for it in own.requirements)
    return own.outcome != "error" and {it.subject for it in own.gaps} <= {*last.gaps, *checks}


def _missing(own: Result, last: Earlier) -> list[Seen]:
    present = {(it.rule, it.subject) for it in own.findings}
    return [it for it in last.findings if (it.rule, it.subject) not in present]
