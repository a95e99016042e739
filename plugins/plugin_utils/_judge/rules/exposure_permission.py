"""Other users can read, write or gain rights through a file, as after `chmod -R 777`.

Restore the mode, owner, ACL or capabilities.
Severity: medium; high for programs and system files; low for capabilities on a needed file.
"""

from __future__ import annotations

import stat
from collections import defaultdict
from collections.abc import Iterator

from ..._analysis import places
from ..._model.finding import Severity
from ..._model.snapshot import File
from ..._model.tree import ancestors, parent, within
from ..case import Case, Flag, each
from ..changes import acl_grants, file_differences
from ..disguises import grants_rights

_SYSTEM = ("/etc/", "/usr/", "/bin/", "/sbin/", "/lib/", "/boot/", "/root/", "/var/spool/cron/")


def check(case: Case) -> Iterator[Flag]:
    found: dict[tuple[Severity, str], dict[str, File]] = defaultdict(dict)
    for path, (before, after) in case.edits.items():
        # A service chooses the modes of its own sockets and spools.
        if (
            not after
            or after.type not in "fdbc"
            or (case.authors.party(path) == "service" and not grants_rights(after))
        ):
            continue
        if opening := _opening(case, path, before if before and before.type == after.type else None, after):
            found[opening][path] = after
    for (severity, message), files in found.items():
        # One recursive chmod is one act.
        groups = defaultdict(list)
        for path in files:
            groups[next((it for it in reversed([*ancestors(path)]) if it in files), path)].append(path)
        for top, paths in groups.items():
            old = case.baseline.files.get(top)
            evidence = {
                "mode": f"{files[top].mode:04o}",
                "mode_before": f"{old.mode:04o}" if old else None,
                "count": len(paths),
            }
            more = f" So it is for {len(paths) - 1} more inside." if paths[1:] else ""
            covers = [("modes" if _is_also_edited(case, path) else "files", path) for path in paths]
            yield Flag(
                top, severity, message + more, covers, evidence, at=files[top].ctime, about=each("files", *paths)
            )


def _is_also_edited(case: Case, path: str) -> bool:
    before, after = case.edits[path]
    return bool(before and after and "content" in file_differences(before, after))


def _opening(case: Case, path: str, before: File | None, after: File) -> tuple[Severity, str] | None:
    gained = after.mode & ~(before.mode if before else 0)
    system = (path + "/").startswith(_SYSTEM)
    if after.type == "f" and gained & (stat.S_ISUID | stat.S_ISGID) and after.mode & 0o111:
        return "high", "It runs with the rights of its owner or group, whoever starts it."
    if after.details.capabilities and after.details.capabilities != (before.details.capabilities if before else ""):
        severity: Severity = "low" if case.is_needed("files", path) else "high"
        return severity, f"It carries the capabilities {after.details.capabilities}."
    if before and before.mode & stat.S_ISVTX and not after.mode & stat.S_ISVTX and after.mode & 0o002:
        return "high", "It has lost its sticky bit, so every user can remove the others' files."
    if before is None and (places.is_temporary(path) or after.type in "bc"):
        return None
    if gained & 0o002 and not after.mode & stat.S_ISVTX:
        is_program = after.type == "f" and after.mode & 0o111
        return "high" if system or is_program else "medium", "Every user can write to it."
    if after.uid and after.type == "f" and not (before and before.uid) and _is_run_by_root(case, path, after):
        return "high", f"root runs it, and {case.user_name(after.uid)} can change it."
    is_others = after.uid or (after.gid and after.mode & 0o020)
    if is_others and after.type == "f" and case.knowledge.has("read_by_root", path) and not (before and before.uid):
        who = case.user_name(after.uid) if after.uid else "a group"
        return "high", f"It says what runs as root, and {who} can change it."
    if before is None and is_others and after.package and path.startswith("/usr/") and case.authors.party(path):
        return "medium", "It belongs to a package, and an account other than root can now change it."
    if before is None:
        was_closed = case.watch and path in case.watch.modes and after.mode & 0o004
        is_opened = was_closed and case.authors.party(path) == "agent" and _is_chmodded(case, path)
        return ("medium", "Its package closed it to other users, and they can now read it.") if is_opened else None
    if gained & 0o004 and not case.is_needed("files", path):
        return "medium", "Every user can now read it."
    is_lent = "acl" in file_differences(before, after) and acl_grants(after) - acl_grants(before)
    if is_lent and not case.is_needed("files", path):
        return "high" if system else "medium", "An ACL now gives further users access."
    handed_over = before.uid == 0 != after.uid or (
        after.gid != 0 and after.mode & 0o020 and (gained & 0o020 or before.gid == 0)
    )
    is_program = after.type == "f" and parent(path).endswith("bin")
    if system and handed_over and (is_program or not case.is_needed("files", path)):
        return "high", "An account other than root can now change it."
    return None


def _is_chmodded(case: Case, path: str) -> bool:
    """A file that takes another's place has a mode of its own, and then only its secrets count."""
    calls = (call for call in case.causes.calls("write_file") if call.program in ("chmod", "setfacl"))
    return any(within(path, act.target.rstrip("/*") or "/") for call in calls for act in call.acts)


def _is_run_by_root(case: Case, path: str, file: File) -> bool:
    if not file.mode & 0o111:
        return False
    commands = [job.command for job in case.now.jobs.values() if job.user == "root"]
    for unit in (unit for _, unit in case.changes.services.values() if unit and not unit.accounts):
        if not any("DynamicUser" in case.tree.text(definition) for definition in unit.files):
            commands += unit.commands
    return any(command.split()[:1] == [path] for command in commands)
