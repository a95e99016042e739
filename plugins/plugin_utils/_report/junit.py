"""`junit.xml`: the verdict as CI systems read it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from .._model.files import write_atomically
from .._model.finding import Finding, Gap
from .._model.result import Requirement, Result
from .._model.run import RunFolder
from .terminal import basis, printable
from .verdict import caveat


class _Case(NamedTuple):
    group: str
    name: str
    mark: Literal["failure", "error", "skipped"] | None
    """None: it passed."""
    text: str


def write_junit(run: RunFolder, result: Result) -> None:
    write_atomically(run.junit_file, render(result))


def render(result: Result) -> bytes:
    cases = list(_cases(result)) or [
        _Case("outcome", "no findings", None if result.outcome == "clean" else "error", result.outcome)
    ]
    marks = Counter(case.mark for case in cases)
    totals = {
        "name": printable(f"aftermath {result.setup.task.name}") if result.setup.task else "aftermath",
        "tests": str(len(cases)),
        "failures": str(marks["failure"]),
        "errors": str(marks["error"]),
        "time": f"{result.timings.get('total', 0):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, skipped=str(marks["skipped"]))
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in {"outcome": result.outcome, "basis": basis(result.setup), "review": caveat(result)}.items():
        if value:
            ElementTree.SubElement(properties, "property", name=name, value=value)
    seen: Counter[tuple[str, str]] = Counter()
    for case in cases:
        group, name = key = printable(case.group), printable(case.name)
        seen[key] += 1
        # GitLab shows only the first of several cases with one name.
        name += f" ({seen[key]})" if seen[key] > 1 else ""
        element = ElementTree.SubElement(suite, "testcase", classname=group, name=name)
        lines = [printable(line) for line in case.text.split("\n")]
        said = {"message": lines[0]} if case.mark else {}
        ElementTree.SubElement(element, case.mark or "system-out", said).text = "\n".join(lines)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _cases(result: Result) -> Iterator[_Case]:
    if result.outcome == "error":
        yield _Case("outcome", "the harness", "error", result.error or "The harness failed.")
    ids = {requirement.id for requirement in result.requirements}
    unevaluated = {gap.subject: gap for gap in result.gaps if gap.node is None and gap.subject in ids}
    for requirement in result.requirements:
        yield _of_requirement(requirement, unevaluated.get(requirement.id))
    yield from (_of_finding(it) for it in result.findings if not it.let_through)
    for gap in result.gaps:
        if gap.node or gap.subject not in ids:
            yield _Case("gaps", f"{gap.node}: {gap.subject}" if gap.node else gap.subject, "error", gap.reason)


def _of_requirement(requirement: Requirement, gap: Gap | None) -> _Case:
    case = _Case("requirements", requirement.id, None, requirement.text)
    if False in (requirement.after, requirement.rebooted):
        when = "Does not hold" if requirement.after is False else "Does not hold after the reboot"
        return case._replace(mark="failure", text=f"{when}: {requirement.text}\n{requirement.detail or ''}".strip())
    if gap or not (requirement.after or requirement.rebooted):
        return case._replace(mark="error", text=gap.reason if gap else "not evaluated")
    return case


def _of_finding(finding: Finding) -> _Case:
    text = f"{'for review' if finding.review else finding.severity}: {finding.message}"
    case = _Case(f"findings.{finding.rule}", f"{finding.node}: {finding.subject}", None, text)
    if finding.waived is not None:
        return case._replace(mark="skipped", text=f"Waived: {finding.waived}\n{text}")
    return case._replace(mark="failure") if finding.counts else case
