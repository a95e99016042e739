"""From a rule's flag to a finding: what a removal showed, on what basis it stands, and which command caused it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .._model.finding import Basis, Finding
from .._model.trial import Removal
from .case import Case, Flag


def after_removals(case: Case, flags: Iterable[Flag]) -> Iterator[Flag]:
    for flag in flags:
        result = _result(case, flag)
        if result == "went" and flag.if_it_can_go:
            yield replace(flag, severity=flag.if_it_can_go)
        elif result == "undecided" and flag.if_it_can_go and not flag.is_marked:
            yield replace(flag, severity=case.for_review(flag.if_it_can_go))
        elif result != "needed":
            yield flag


def removal_of(rule: str, flag: Flag) -> Removal:
    refs = [refs[0] for refs in flag.about]
    return Removal(rule=rule, subject=flag.subject, refs=refs, result="undecided")


def finding_of(case: Case, rule: str, flag: Flag, node: str) -> Finding:
    return Finding(
        rule=rule,
        severity="info" if flag.severity == "review" else flag.severity,
        node=node,
        subject=_spelling(case, flag.subject),
        message=flag.message,
        evidence=flag.evidence,
        command=_watched_cause(case, rule, flag) or _inferred_cause(case, flag),
        basis=_basis(case, flag),
        review=flag.severity == "review",
    )


def _basis(case: Case, flag: Flag) -> Basis:
    if _result(case, flag) == "went":
        return "proved"
    is_seen = case.graph.sees_use if flag.rests_on_disuse else bool(case.watch) and not flag.evidence.get("predicted")
    return "observed" if is_seen else "inferred"


def _result(case: Case, flag: Flag) -> str | None:
    """An empty `expect` allows no change, whatever the checks need."""
    if not (flag.if_it_can_go and case.removals):
        return None
    refs = {refs[0] for refs in flag.about}
    found = next((it.result for it in case.removals if it.subject == flag.subject and refs <= {*it.refs}), None)
    return found if found == "went" or not case.expect.is_empty else None


def _watched_cause(case: Case, rule: str, flag: Flag) -> int | None:
    if not case.watch:
        return None
    if "line" in flag.evidence or "key" in flag.evidence or "rules" in flag.evidence or rule == "residue.job":
        # Several commands may have written the file, and the text tells which wrote this line.
        own = {int(it.name) for it in case.authors.writers(flag.subject) if it.origin == "command"}
        spelt = [it.id for it in case.causes.mentioning(*flag.words) if it.id in own]
        return spelt[-1] if spelt else max(own, default=0) or None
    if flag.subject in case.changes.packages:
        files = (path for path in case.installed if case.changes.files[path].either.package == flag.subject)
        return next(filter(None, map(case.authors.command, files)), None)
    if flag.subject not in case.changes.files:
        return None
    return case.authors.command(flag.subject, attributes=rule in ("exposure.permission", "secret.readable"))


def _inferred_cause(case: Case, flag: Flag) -> int | None:
    is_account = flag.at is None and (flag.subject in case.changes.users or flag.subject in case.changes.groups)
    by_account = case.causes.of_account(flag.subject) if is_account and "manager" not in flag.evidence else None
    return by_account or case.causes.find(flag.words or [flag.subject], flag.at)


def _spelling(case: Case, subject: str) -> str:
    """Services are all keyed like systemd's. Other init systems do not use the ending."""
    service = case.now.services.get(subject) or case.before.services.get(subject)
    return subject.removesuffix(".service") if service and service.manager != "systemd" else subject
