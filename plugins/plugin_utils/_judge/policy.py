"""What the rules say of a security module's policy: modes that were lowered, and a site's own settings."""

from __future__ import annotations

from collections.abc import Iterator

from .case import Case, Flag, each
from .causes import mentions
from .changes import Ref
from .lines import line_ref

_MODES = ("disabled", "unconfined", "permissive", "complain", "enabled", "enforce", "enforcing")
_TOOLS = ("setenforce", "aa-complain", "aa-disable", "aa-teardown", "apparmor_parser")
_PROFILES = "/etc/apparmor.d"


def lowered_modes(case: Case) -> Iterator[Flag]:
    for key, (before, after) in case.changes.system.items():
        mode = after or "disabled"
        if key.startswith("selinux domain ") and after:
            yield Flag(key, "high", "The policy no longer confines it.", [("system", key)], words=key.split()[2:])
        elif before in _MODES[2:] and mode in _MODES and _MODES.index(mode) < _MODES.index(before):
            files = _defining(case, key.partition(" ")[2]) if key.startswith("apparmor ") else []
            # Container engines and hypervisors unload profiles of their own, and a package takes its own along.
            if key.startswith("apparmor ") and not after and case.installed.issuperset(files):
                continue
            covers = [("system", key), *(ref for path in files for ref in _switches(case, path))]
            words = [*files, *_TOOLS]
            yield Flag(key, "high", f"It went from {before} to {mode}.", covers, words=words)


def _defining(case: Case, profile: str) -> list[str]:
    paths = case.old_tree.glob(f"{_PROFILES}/*")
    return [path for path in paths if mentions(case.old_tree.text(path), profile.partition("//")[0])]


def _switches(case: Case, path: str) -> Iterator[Ref]:
    """The changes to files with which a profile's mode is saved."""
    for folder in ("disable", "force-complain"):
        yield "files", path.replace(_PROFILES, f"{_PROFILES}/{folder}")
    if path in case.edits:
        yield "files", path
        yield from (line_ref(path, line.number) for line in case.lines(path))


def own_settings(case: Case) -> Iterator[Flag]:
    """No check can tell whether the result needs one, and none is tried without it."""
    for key, (before, after) in case.changes.system.items():
        is_of_new_policy = key.startswith("selinux boolean ") and not (before and after)
        if key.startswith("selinux ") and not is_of_new_policy and not case.is_needed("system", key):
            yield Flag(
                key,
                case.for_review("low"),
                f"It went from {before or 'absent'} to {after or 'absent'}, {case.unasked}.",
                [("system", key)],
                words=[key.rpartition(" ")[2].removeprefix("tcp/").removeprefix("udp/")],
                about=each("system", key),
            )
