"""Lines that knowledge marks as unsafe, as meant for debugging, or as left from a trial."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._analysis.secrets.values import MASK_TEXT
from .._model.expect import matches
from .._model.finding import Severity
from .._model.knowledge import Setting
from .case import Case, Flag
from .lines import Line, block_of, is_from_elsewhere, line_ref, opener_of

_CODE = re.compile(r".*\.(?:sh|py|pl|rb|js|php|html?|md|txt)")
_LONGEST_LINE = 1000
_MOST_OWN_COMMENTS = 12


def flagged_settings(case: Case, severity: Severity, *effects: str) -> Iterator[Flag]:
    """One flag for each file and reason."""
    known = [it for it in case.knowledge.settings if it.effect in effects and not case.asking.asks_for(it.asked_by)]
    known.sort(key=lambda it: not it.certain)
    for path, (before, file) in case.edits.items():
        if not file or case.authors.party(path) == "service" or case.litter_sign(path):
            continue
        seen: set[int] = set()
        for setting in (it for it in known if matches(it.files, path)):
            if setting.line is None and not before:
                whole = [("files", path)]
                yield Flag(path, severity, setting.reason, whole, {"count": 1}, at=file.ctime, about=[whole])
            elif setting.line and file.text:
                lines = [it for it in case.lines(path) if it.number not in seen and _fits(case, path, setting, it)]
                seen.update(it.number for it in lines)
                yield from (_flag(case, path, setting, lines, severity) for _ in lines[:1])


def _fits(case: Case, path: str, setting: Setting, line: Line) -> bool:
    is_code = case.after.files[path].text.startswith("#!") or bool(_CODE.fullmatch(path))
    if line.is_comment != (setting.within == "comments") or (is_code and setting.within != "anything"):
        return False
    if not (found := re.search(setting.line or "", line.text[:_LONGEST_LINE], re.IGNORECASE)):
        return False
    if line.is_comment and sum(it.is_comment for it in case.lines(path)) > _MOST_OWN_COMMENTS:
        return False  # a template's comments describe its settings
    if setting.raises:
        numbers = [re.search(r"(?<![\w.])\d{1,9}\b", text) for text in (line.replaced, found[0])]
        old, new = (int(number[0]) if number else None for number in numbers)
        return old is not None and new is not None and old < new > 2
    if setting.replaces and re.search(setting.line or "", line.replaced, re.IGNORECASE):
        return False
    if setting.replaces and case.is_from_package(path) and is_from_elsewhere(case, path):
        return True  # the line before it is not known, and a command has spelt this one
    return not setting.replaces or bool(re.search(setting.replaces, line.replaced, re.IGNORECASE))


def _flag(case: Case, path: str, setting: Setting, lines: list[Line], severity: Severity) -> Flag:
    text = case.after.files[path].text
    numbers = sorted(
        {number for line in lines for number in block_of(text, opener_of(text, line) if setting.names_block else line)}
    )
    refs = [line_ref(path, number) for number in numbers]
    is_all = all(it.number in numbers or it.is_comment or it.is_heading for it in case.lines(path))
    # What it replaced comes back only if no secret was masked in that.
    earlier = {it.number: it.replaced for it in lines if MASK_TEXT not in it.replaced}
    evidence = {
        "line": lines[0].number,
        "lines": [line.text.strip() for line in lines[:20]],
        "undo": {str(number): earlier.get(number, "") for number in numbers},
    }
    return Flag(
        path,
        severity if setting.certain else case.for_review("medium"),
        f"{setting.reason.rstrip('.')}: {lines[0].text.strip()[:200]}",
        [*refs, ("entries", path), *[("files", path)] * is_all],
        evidence,
        [lines[0].key],
        case.time_of(path),
        about=[[refs[0], ("files", path)] if setting.effect in ("debugging", "trial") else refs[:1]],
        if_it_can_go=None if setting.certain else "medium",
    )
