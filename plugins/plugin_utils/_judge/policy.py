"""What the rules say of a security module's policy: modes that were lowered, and a site's own settings."""

from __future__ import annotations

from collections.abc import Iterator

from .._model.tree import basename
from .case import Case, Flag, each
from .causes import mentions
from .changes import Ref
from .lines import line_ref

_MODES = ("disabled", "unconfined", "permissive", "complain", "enabled", "enforce", "enforcing")
_TOOLS = ("setenforce", "aa-complain", "aa-disable", "aa-teardown", "apparmor_parser")
_PROFILES = "/etc/apparmor.d"
_GENERATED = "/var/lib/*/apparmor/profiles"


def lowered_modes(case: Case) -> Iterator[Flag]:
    for key, (before, after) in case.changes.system.items():
        mode = after or "disabled"
        if key.startswith("selinux domain ") and after:
            yield Flag(key, "high", "The policy no longer confines it.", [("system", key)], words=key.split()[2:])
        elif before in _MODES[2:] and mode in _MODES and _MODES.index(mode) < _MODES.index(before):
            files = _defining(case, key.partition(" ")[2]) if key.startswith("apparmor ") else []
            if key.startswith("apparmor ") and not after and _goes_by_itself(case, key.partition(" ")[2], files):
                continue
            covers = [("system", key), *(ref for path in files for ref in _switches(case, path))]
            words = [*files, *_TOOLS]
            yield Flag(key, "high", f"It went from {before} to {mode}.", covers, words=words)


def _defining(case: Case, profile: str) -> list[str]:
    name, tree = profile.partition("//")[0], case.old_tree
    written = [path for path in tree.glob(f"{_PROFILES}/*") if mentions(tree.text(path), name)]
    return written or [path for path in tree.glob(f"{_GENERATED}/*") if basename(path) == name]


def _goes_by_itself(case: Case, profile: str, files: list[str]) -> bool:
    if case.knowledge.has("passing_profile", profile):
        return True
    if files:  # a package takes its own along, and so does the service that generated one
        return all(path in case.installed or ("files", path) in case.set_aside for path in files)
    # A program loads it when it first needs it.
    return case.baseline.header.boot_id != case.after.header.boot_id


def _switches(case: Case, path: str) -> Iterator[Ref]:
    """The changes to files with which a profile's mode is saved."""
    for folder in ("disable", "force-complain"):
        yield "files", path.replace(_PROFILES, f"{_PROFILES}/{folder}")
    if path in case.edits:
        yield "files", path
        yield from (line_ref(path, line.number) for line in case.lines(path))


def own_settings(case: Case) -> Iterator[Flag]:
    """No check can tell whether the result needs one, and none is tried without it."""
    shipped = {f"selinux module {name}" for name in _shipped_modules(case)}
    for key, (before, after) in case.changes.system.items():
        is_of_new_policy = key.startswith("selinux boolean ") and not (before and after)
        is_of_package = key in shipped and "disabled" not in (before, after)
        if key.startswith("selinux ") and not (is_of_new_policy or is_of_package or case.is_needed("system", key)):
            yield Flag(
                key,
                case.for_review("low"),
                f"It went from {before or 'absent'} to {after or 'absent'}, {case.unasked}.",
                [("system", key)],
                words=[key.rpartition(" ")[2].removeprefix("tcp/").removeprefix("udp/")],
                about=each("system", key),
            )


def _shipped_modules(case: Case) -> Iterator[str]:
    """The names in the policy files of the packages that changed."""
    has_modules = any(key.startswith("selinux module ") for key in case.changes.system)
    for snapshot in (case.baseline, case.after) if has_modules else ():
        for path, file in snapshot.files.items():
            if "/selinux/" in path and file.package in case.changes.packages:
                yield basename(path.removesuffix("/cil")).partition(".")[0]


def unread_settings(case: Case) -> Iterator[tuple[str, str]]:
    """Subjects and reasons for gaps."""
    if case.before.saved_system is None and case.before.system.get("selinux", "disabled") != "disabled":
        if any(kind == "files" and "/selinux/" in path and "/active/" in path for kind, path in case.set_aside):
            yield "selinux", "its policy was changed, and the baseline is of a release that did not record the settings"
    elif case.now.live_labels_unread and not case.restart:
        for key in (it for it in case.changes.system if it.startswith("selinux port ")):
            yield key, "without setools it cannot be seen whether the kernel has loaded this change"
