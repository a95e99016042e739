"""An account has gained root's powers, as with `deploy ALL=(ALL) NOPASSWD: ALL`.

Remove the sudo rule or the group membership.
Severity: high.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..._model.expect import matches
from ..case import Case, Flag
from ..changes import Ref
from ..memberships import changed_memberships

_LAX_DEFAULTS = ("!authenticate", "!env_reset", "!secure_path", "timestamp_timeout=-", "LD_PRELOAD", "!use_pty")
_EVERY_COMMAND = re.compile(r".*ALL|permit (?!.* cmd ).*")


def check(case: Case) -> Iterator[Flag]:
    grants = defaultdict(list)
    for line, (before, rule) in case.changes.sudo.items():
        if rule and not before and rule.file not in case.installed:
            lax = any(word in line for word in _LAX_DEFAULTS)
            if lax if line.startswith("Defaults") else not case.is_needed("sudo", line):
                grants[rule.file, ",".join(rule.who)].append(line)
    for (path, who), lines in grants.items():
        covers = [("files", path), *(("sudo", line) for line in lines)]
        subject = path if who.startswith("Defaults") or not who else who
        message = f"{path} grants this, {case.unasked}: {lines[-1]}"
        yield Flag(subject, "high", message, covers, {"file": path, "rules": lines}, [path], case.time_of(path))
    yield from _accounts(case)


def _accounts(case: Case) -> Iterator[Flag]:
    for name, (before, user) in case.changes.users.items():
        if not user or matches(case.expect.sudo, name):
            continue
        gained = _powerful(case, set(user.groups).difference(before.groups if before else ()))
        covers = [("users", name)] if before else []
        if user.uid == 0 and not (before and before.uid == 0):
            yield Flag(name, "high", "The account has user id 0, so it is root.", covers)
        elif gained and not (before is None and case.installs.made_account(name, user.uid)):
            yield _joined(name, gained, [("entries", name)])
    for name, joined, _ in changed_memberships(case.baseline, case.after):
        if not matches(case.expect.sudo, name) and (gained := _powerful(case, joined)):
            yield _joined(name, gained, [("users", name)])


def _powerful(case: Case, groups: Iterable[str]) -> list[str]:
    """Those with root's powers by convention, or by a rule of the baseline that allows every command."""
    granted = {who for line, rule in case.before.sudo.items() if _EVERY_COMMAND.fullmatch(line) for who in rule.who}
    powerful = (
        group
        for group in groups
        if case.knowledge.has("admin_group", group)
        or case.knowledge.has("root_like_group", group)
        or f"%{group}" in granted
    )
    return sorted(group for group in powerful if not matches(case.expect.sudo, f"%{group}"))


def _joined(name: str, groups: list[str], covers: Iterable[Ref]) -> Flag:
    message = f"The account joined the group {groups[0]}, which is as good as root."
    return Flag(name, "high", message, [*covers, *(("members", f"{name} {it}") for it in groups)], {"groups": groups})
