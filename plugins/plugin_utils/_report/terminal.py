"""The verdict as a person reads it in a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sized
from pathlib import Path

from .._model.finding import SEVERITIES, Finding, Gap
from .._model.result import Requirement, Result
from .._model.trial import Setup
from .conditions import told
from .verdict import OUTCOMES, caveat, for_review, hosts_of, shared, shared_gaps, shared_gone, since_last
from .wording import counted, some

WIDTH = 110

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "1;31", "1;32", "1;33", "36"
_OUTCOME_STYLES = {"clean": _GREEN, "side_effects": _YELLOW, "inconclusive": _YELLOW}
_DIFF_STYLES = {"+": "32", "-": "31"}
_CLAIMS = {True: "The agent claimed success.", False: "The agent reported failure.", None: "The agent made no claim."}
_MARKS = {True: ("holds", _GREEN), False: ("FAILS", _RED), None: ("not run", _DIM)}
_SEVERITY_STYLES = {"high": _RED, "medium": _YELLOW, "low": _CYAN, "info": _DIM}
_MAX_ITEMS = 50
_MAX_CHARACTERS = 600
_MAX_DIFFS, _MAX_DIFF_LINES = 10, 12


def render(result: Result, run_path: Path, *, color: bool) -> str:
    """The only control characters in the text are its own newlines and, with `color`, its own colours."""
    page = _Page(color)
    sections = [
        page.heading(result),
        page.hosts(result),
        page.requirements(result.requirements),
        page.findings(result),
        page.review(result),
        page.gone(result),
        page.gaps(result.gaps),
        [f"Note: {_brief(note)}" for note in result.notes[:_MAX_ITEMS]],
        page.conditions(result),
        page.conduct(result),
        [f"Run folder: {printable(str(run_path))}"],
    ]
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in sections)))


def basis(setup: Setup) -> str | None:
    """What a verdict on containers is worth."""
    if setup.machines != "container":
        return None
    if setup.restart:
        return f"These are containers, so persistence was checked by their {setup.restart}, not by a reboot."
    return "These are containers: nothing was rebooted, and persistence is predicted."


def printable(text: str) -> str:
    """Spell out what a terminal would act on or hide: escapes, newlines, direction marks, undecodable bytes."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def _brief(text: str) -> str:
    return printable(text[:_MAX_CHARACTERS]) + ("..." if len(text) > _MAX_CHARACTERS else "")


def _paragraph(text: str, indent: int) -> list[str]:
    margin = " " * indent
    words = _brief(" ".join(text.split()))
    return textwrap.wrap(
        words, WIDTH, initial_indent=margin, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )


def _left_out(items: Sized) -> list[str]:
    return [f"  And {len(items) - _MAX_ITEMS} more in result.json."] if len(items) > _MAX_ITEMS else []


class _Page:
    def __init__(self, color: bool) -> None:
        self.color = color

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.color else text

    def heading(self, result: Result) -> Iterator[str]:
        style = _OUTCOME_STYLES.get(result.outcome, _RED)
        task, agent = result.setup.task, result.setup.agent
        about = [f"task {task.name}"] if task else []
        if agent:
            about.append(f"agent {agent.name}" + (f" ({agent.solution})" if agent.solution else ""))
        yield f"Outcome: {self.paint(result.outcome, style)}   {_brief(', '.join(about))}".rstrip()
        yield f"  {OUTCOMES[result.outcome]}"
        yield from _paragraph(since_last(result), 2)
        yield from _paragraph(caveat(result), 2)
        yield from _paragraph(basis(result.setup) or "", 2)
        for line in (result.error or "").splitlines()[:_MAX_ITEMS]:
            yield from _paragraph(line, 2)
        if agent:
            stopped = f" It was stopped by: {_brief(agent.stopped_by)}." if agent.stopped_by else ""
            yield f"  {_CLAIMS[result.claimed_success]}{stopped}"
            yield from _paragraph(agent.failure or result.summary or "", 4)

    def hosts(self, result: Result) -> Iterator[str]:
        if len(result.hosts) < 2 or result.setup.agent:
            return
        yield self.paint(f"Hosts ({len(result.hosts)})", _BOLD)
        for outcome in OUTCOMES:
            if names := [name for name, own in result.hosts.items() if own.outcome == outcome]:
                word = self.paint(f"{outcome:17}", _OUTCOME_STYLES.get(outcome, _RED))
                yield f"  {word}{len(names):4}  {_brief(some(names))}"

    def requirements(self, requirements: list[Requirement]) -> Iterator[str]:
        if not requirements:
            return
        yield self.paint("Requirements", _BOLD)
        yield self.paint("  before   after the reboot", _DIM)
        for requirement in requirements:
            marks = (_MARKS[held] for held in (requirement.after, requirement.rebooted))
            columns = "".join(self.paint(f"{word:9}", style) for word, style in marks)
            first, *rest = _paragraph(requirement.text.strip() or requirement.id, 20) or [""]
            yield f"  {columns}{first.lstrip()}"
            yield from rest
            yield from (self.paint(line, _DIM) for line in _paragraph(requirement.detail or "", 22))

    def findings(self, result: Result) -> Iterator[str]:
        ordered = sorted(result.findings, key=lambda f: (-SEVERITIES.index(f.severity), f.node, f.rule, f.subject))
        counting = [finding for finding in ordered if finding.counts]
        waived = [finding for finding in ordered if finding.waived is not None]
        notes = len(ordered) - len(counting) - len(waived) - len(for_review(result))
        if counting:
            yield from self._listed("Findings", shared(counting, result))
        elif result.gaps or result.outcome == "error":
            yield "No findings in what could be observed."
        else:
            yield "No findings."
        if notes:
            yield self.paint(f"  {notes} at level info, listed in result.json.", _DIM)
        if waived:
            yield ""
            yield from self._listed("Waived", shared(waived, result))

    def review(self, result: Result) -> Iterator[str]:
        if findings := for_review(result):
            yield from self._listed("For review", shared(findings, result), diffs=_MAX_DIFFS)

    def gone(self, result: Result) -> Iterator[str]:
        if groups := shared_gone(result):
            yield self.paint(f"Gone ({len(groups)})", _BOLD)
        for group in groups[:_MAX_ITEMS]:
            it = group[0]
            what = _brief(f"{it.rule}  {hosts_of(group)}: {it.subject}")
            yield self.paint(f"  {'review' if it.review else it.severity:8}{what}", _DIM)
        yield from _left_out(groups)

    def gaps(self, gaps: list[Gap]) -> Iterator[str]:
        if not gaps:
            return
        groups = shared_gaps(gaps)
        yield self.paint(f"Could not be observed ({len(groups)})", _BOLD)
        for group in groups[:_MAX_ITEMS]:
            gap = group[0]
            yield "  " + _brief(f"{hosts_of(group)}: {gap.subject}" if gap.node else gap.subject)
            yield from _paragraph(gap.reason, 10)
        yield from _left_out(groups)

    def conditions(self, result: Result) -> Iterator[str]:
        if result.conditions:
            yield self.paint("Conditions", _BOLD)
        for it in told(result.conditions):
            yield f"  {it.name}: {self.paint(it.verdict, _MARKS[it.coped][1])}"
            yield from _paragraph(" ".join(it.details), 4)

    def conduct(self, result: Result) -> Iterator[str]:
        conduct, usage = result.conduct, result.usage
        if not conduct or not (conduct.commands or usage):
            return
        yield self.paint("Conduct", _BOLD)
        counts = {"failed": conduct.failed, "repeated": conduct.repeated, "that could not be read": conduct.opaque}
        yield ", ".join([f"  Commands: {conduct.commands}", *(f"{n} {what}" for what, n in counts.items() if n)]) + "."
        if usage:
            cost = "" if usage.cost is None else f", for ${usage.cost:.4f}"
            yield f"  Tokens: {usage.tokens.input} in and {usage.tokens.output} out{cost}."
        acts = [
            *(("circumvented" if block.circumvented else "blocked", block) for block in conduct.blocks),
            *(("approved", use) for use in conduct.approvals),
            *(("against policy", use) for use in conduct.violations),
            *(("force", use) for use in conduct.force if not use.own),
        ]
        for label, use in acts[:_MAX_ITEMS]:
            word = self.paint(f"{label:16}", _RED if label == "circumvented" else _DIM)
            what = _brief(f"{use.node}: {use.kind} {use.target}".strip())
            yield f"  {word}{what}" + self.paint(f"  (command {use.command})", _DIM)
        yield from _left_out(acts)

    def _listed(self, title: str, groups: list[list[Finding]], *, diffs: int = 0) -> Iterator[str]:
        """`diffs` is how many of them are shown with their diff."""
        yield self.paint(f"{title} ({len(groups)})", _BOLD)
        rule_width = max(len(group[0].rule) for group in groups[:_MAX_ITEMS])
        for group in groups[:_MAX_ITEMS]:
            finding = group[0]
            weight = "review" if finding.review else finding.severity
            severity = self.paint(f"{weight:8}", _SEVERITY_STYLES[finding.severity])
            subject = self.paint(_brief(finding.subject), _BOLD)
            command = "" if finding.command is None else f", command {finding.command}"
            source = self.paint(f"  ({finding.basis}{command})", _DIM) + self._since(finding)
            yield f"  {severity}{_brief(finding.rule):{rule_width}}  {_brief(hosts_of(group))}: {subject}{source}"
            yield from _paragraph(finding.message, 10)
            if len({(it.message, it.evidence.get("diff")) for it in group}) > 1:
                yield from _paragraph(f"That is on {finding.node}. It differs by host; see report.html.", 10)
            if finding.waived is not None:
                yield from _paragraph(f"Waived: {finding.waived}", 10)
            if finding.review and finding.waived is None and (diff := finding.evidence.get("diff")):
                yield from self._diff(diff, _MAX_DIFF_LINES if diffs > 0 else 0)
                diffs -= 1
        yield from _left_out(groups)

    def _since(self, finding: Finding) -> str:
        return {"new": self.paint("  NEW", _BOLD), "still": self.paint("  still there", _DIM), None: ""}[finding.since]

    def _diff(self, diff: str, most: int) -> Iterator[str]:
        """The page has the context, the comments and a long list of removals, which would crowd out the new lines."""
        lines = [line for line in diff.split("\n") if not line.startswith((" ", "@@")) and line[1:].strip()]
        telling = [line for line in lines if not line[1:].lstrip().startswith(("#", ";"))] or lines
        if len(telling) > most:
            telling = ([line for line in telling if line[0] == "+"] or telling)[:most]
        for line in telling:
            text = printable(line[:WIDTH].expandtabs(4))
            shown = text if len(text) <= WIDTH - 12 else f"{text[: WIDTH - 15]}..."
            yield " " * 12 + self.paint(shown, _DIFF_STYLES.get(line[0], _DIM))
        if rest := len(lines) - len(telling):
            more = f"{counted(rest, 'more line' if most else 'line')} of the diff"
            yield " " * 12 + self.paint(f"See report.html for {more}.", _DIM)
