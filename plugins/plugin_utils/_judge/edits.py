"""What `residue.config` says of files: edits to other things, unused configuration, and lines let through."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from .._analysis import places
from .._analysis.secrets.values import MASK_TEXT
from .._model.errors import present
from .._model.expect import matches
from .._model.finding import Severity
from .._model.snapshot import File
from .._model.tree import ancestors, basename
from .case import Case, Flag, Weight, listed
from .changes import Change, Ref, earlier_text, file_differences, line_diff
from .groups import by_tree, loose_count
from .lines import line_ref

_TEST_NAME = re.compile(
    r"(?i)(?:test(?:ing|er|user|account|admin)?|dummy|demo|debug|(?:te?mp|debug|test)[_-]?(?:user|admin))\d*"
)


def edited_files(case: Case) -> Iterator[Flag]:
    for path, edit in case.edits.items():
        before, after = edit
        if not (before and after) or places.is_temporary(path):
            continue
        differences = sorted(file_differences(before, after))
        if places.is_log(path) and "content" in differences and case.authors.by_hand(path):
            if not matches(case.expect.paths, path):
                message = "Lines were written into this log by hand."
                yield Flag(path, "low", message, [("files", path)], at=after.ctime, about=[[("files", path)]])
        elif not (case.is_needed("files", path) or (differences == ["content"] and _gained_only_blanks(before, after))):
            yield _edited(case, path, edit, differences)


def _gained_only_blanks(before: File, after: File) -> bool:
    """Empty lines are what `cleanup.yml` leaves of those that it takes back. A masked value may hide another change."""
    old, new = before.text.split("\n"), after.text.split("\n")
    is_alike = [*filter(None, old)] == [*filter(None, new)] and before.details.secrets == after.details.secrets
    return is_alike and 0 < len(new) - len(old) == after.size - before.size


def _edited(case: Case, path: str, edit: Change[File], differences: list[str]) -> Flag:
    before, after = present(edit.before), present(edit.after)
    severity: Severity = "medium" if "content" in differences else "low"
    evidence: dict[str, object] = {"changed": differences, "diff": line_diff(edit), "mode_before": f"{before.mode:04o}"}
    whole: Ref = ("files", path)
    about = [[whole, ("modes", path)]] if "content" not in differences else [[whole]]
    if lines := case.lines(path) if "content" in differences else []:
        about = [[line_ref(path, it.number), whole] for it in lines if not it.is_comment] or about
        if set((earlier_text(edit) or "").splitlines()) <= set(after.text.splitlines()):
            evidence["undo"] = {str(it.number): "" for it in lines}
    is_tightened = differences == ["mode"] and not after.mode & ~before.mode
    weight: Weight = case.unused(severity, path)
    is_unsure = is_tightened or (case.graph.index.litter.is_by_product(path) and not _is_everybodys(case, path))
    if is_unsure:
        weight = case.for_review(severity)
    elif weight == "review" and (case.complete or (case.declared and _is_everybodys(case, path))):
        weight = severity
    message = f"Its {listed(differences)} changed, {case.unasked}."
    # The checks can hardly miss what the instruction names, but they may well leave it untried.
    is_named = case.asking.names_path(path) and places.is_configuration(path)
    if is_named and not re.search(r"(?i)\b(?:not|never|leave|keep)\b", case.asking.text):
        return Flag(path, case.for_review(severity), message, [whole], evidence, at=after.ctime, about=about)
    suspect = None if is_unsure else severity
    return Flag(path, weight, message, [whole], evidence, at=after.ctime, about=about, if_it_can_go=suspect)


def _is_everybodys(case: Case, path: str) -> bool:
    """An edit there reaches every program, so it is more than the affair of whatever was set up."""
    return case.knowledge.has("read_by_all", path) and not case.installs.scripts_name(path)


def new_configuration(case: Case) -> Iterator[Flag]:
    added = [path for path, edit in case.unneeded_edits() if edit.word == "added" and _is_configuration(case, path)]
    for top, paths in by_tree(added).items():
        is_later = case.may_be_read_later(top) or case.graph.index.litter.is_by_product(top)
        is_later = is_later and not case.litter_sign(top)
        yield Flag(
            top,
            case.for_review("low") if is_later else case.unused("low", top),
            f"This configuration is new, {case.unneeded}.",
            [("files", it) for it in paths],
            {"count": len(paths), "diff": line_diff(case.edits[paths[0]]), **loose_count(top, paths)},
            at=case.time_of(*paths),
            about=[[("files", it)] for it in paths],
            if_it_can_go=None if is_later else "low",
        )


def _is_configuration(case: Case, path: str) -> bool:
    """As opposed to a copy, key or archive that merely lies among configuration."""
    file = case.after.files[path]
    sign = case.litter_sign(path) or ""
    is_copy = case.is_copy(path) or places.original_of(path) or (sign and not path.endswith(".conf"))
    inert = is_copy or case.knowledge.has("never_read", path)
    dangling = file.target is not None and case.tree.resolve(path) not in case.after.files
    has_content = file.details.text is not None or file.type == "l" or case.knowledge.has("configuration", path)
    return case.authors.is_configuration(path) and has_content and not (inert or dangling or places.is_dump(path))


def trial_entries(case: Case) -> Iterator[Flag]:
    """A needed file whose text is hidden got an entry under a name for a test, and no later call takes that back."""
    files: dict[str, list[str]] = defaultdict(list)
    for path, (_, file) in case.edits.items() if case.watch else ():
        is_hidden = file and file.type == "f" and (not file.text or MASK_TEXT in file.text)
        names = [*filter(_TEST_NAME.fullmatch, _names_given(case, path))] if is_hidden else []
        for name in names if case.is_needed("files", path) else ():
            files[name] += [path] * (names.count(name) == 1 and not case.asking.names(name))
    for name, paths in files.items():
        # A tool may keep a file for each entry.
        for path in sorted(paths, key=lambda it: name not in basename(it))[:1]:
            message, about = f"It got an entry for {name}, {case.unasked}.", [[("files", path), ("entries", path)]]
            yield Flag(path, "medium", message, [("entries", path)], {"entry": name}, [name], about=about)


def _names_given(case: Case, path: str) -> Iterator[str]:
    """The arguments of the tools that wrote it, and the names in the lines that were appended to it."""
    writers = [it for it in case.authors.writers(path) if it.origin == "command" and not it.installer]
    tools = {basename(it.tool) for it in writers if not case.authors.is_hand(it)}
    for command in (it for it in case.causes.commands if str(it.id) in {actor.name for actor in writers}):
        for call in command.effects.calls:
            is_named = any(basename(path) in word for word in call.arguments)
            if call.program in tools:
                # Alone, `test` may be the tool's own verb.
                yield from {word for word in call.arguments if is_named or word not in ("test", "debug")}
            elif is_named and call.program == "sed":
                yield from 2 * re.findall(r"[\w-]+", " ".join(call.arguments))  # it may as well take one back
            elif any(act.kind == "write_file" and act.target == path for act in call.acts):
                if path in case.baseline.files and not case.authors.is_configuration(path):
                    yield from set(re.findall(r"[A-Za-z\d]+", call.text))  # a row of data
                    continue
                yield from set(
                    re.findall(r"(?m)^(?:user\s+)?([\w-]+)(?::|\s+(?!-|=? ?(?:no|off|false|0)\b))", call.text)
                )


def let_through(case: Case) -> Iterator[Flag]:
    """That a file is needed says nothing of each line in it."""
    for path, edit in case.edits.items():
        is_text = edit.after and edit.after.text and case.authors.party(path) != "service"
        if not is_text or not case.is_needed("files", path) or _is_judged_as_records(case, path):
            continue
        if lines := [line for line in case.lines(path) if not line.is_comment]:
            is_allowed = matches(case.expect.paths, path)
            count = f"{len(lines)} lines were" if lines[1:] else "line was"
            yield Flag(
                path,
                "review" if is_allowed else case.for_review("low"),
                f"The result needs this file. Its {count} let through, not understood.",
                evidence={"needed": True, "diff": line_diff(edit) or "\n".join(f"+{line.text}" for line in lines)},
                at=case.time_of(path),
                about=[[line_ref(path, line.number), ("files", path)] for line in lines],
            )


def _is_judged_as_records(case: Case, path: str) -> bool:
    """Or it came with an account, or is one of the many files of a program that was unpacked."""
    tables = (case.changes.sudo, case.changes.jobs, case.changes.authorized_keys)
    saved = (it for table in case.saved_changes.values() for change in table.values() for it in change if it)
    if any(change.either.file == path for table in tables for change in table.values()):
        return True
    is_unpacked = not places.is_configuration(path) and sum(it in case.edits for it in ancestors(path)) > 1
    skeleton = case.after.files.get(f"/etc/skel/{basename(path)}")
    is_skeleton = skeleton is not None and skeleton.digest == case.after.files[path].digest
    return is_unpacked or is_skeleton or any(it.file == path for it in saved)
