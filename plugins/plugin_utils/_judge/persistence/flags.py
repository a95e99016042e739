"""Putting a disagreement into words."""

from __future__ import annotations

from typing import NamedTuple

from ..case import Case, Flag, listed
from ..network import key_word

_NOUNS = {
    "services": "The service",
    "containers": "The container",
    "listeners": "The port",
    "sysctls": "The sysctl",
    "network": "It",
    "modules": "The module",
    "mounts": "The mount",
    "system": "The setting",
    "files": "The file",
    "packages": "The package",
    "users": "The user",
    "groups": "The group",
}


class Disagreement(NamedTuple):
    kind: str
    subject: str
    now: str | None
    next_boot: str | None
    lost: bool
    """Otherwise it is latent."""


def flag_for(case: Case, act: str, found: list[Disagreement], whole: list[Disagreement]) -> Flag:
    """`whole` is all that the act brought about, and `found` the part that falls under this rule."""
    first = next((it for it in found if it.subject == act), found[0])
    kind = first.kind
    saved_in = [] if first.lost else case.saved_in(kind, first.subject)
    flag = _of_firewall(case, found) if kind == "firewall" else _of_other(case, first, found)
    flag.covers = [
        *((kind, it.subject) for it in whole),
        *((kind, it.subject.partition(": ")[0]) for it in whole if kind == "firewall"),
        *(("links", path) for path in saved_in),
    ]
    flag.evidence = {
        "predicted": case.restart is None,
        "kind": kind,
        "differences": [{"subject": it.subject, "now": it.now, "next_boot": it.next_boot} for it in whole[:50]],
    }
    flag.at = case.time_of(*saved_in)
    return flag


def _of_firewall(case: Case, found: list[Disagreement]) -> Flag:
    first = found[0]
    family, table, *rest = first.subject.split()
    fate = "gone" if first.now else "back" if first.lost else "loaded only"
    if found[1:]:
        subject, message = f"table {family} {table}", f"{len(found)} firewall rules {_after_reboot(case, 'are', fate)}"
    else:
        subject, message = first.subject, f"This firewall rule {_after_reboot(case, 'is', fate)}"
    words = [*(word for word in rest if word[0].isdigit()), *case.knowledge.names("firewall_tool")]
    return Flag(subject, "high" if first.lost else "medium", message, words=words)


def _of_other(case: Case, first: Disagreement, found: list[Disagreement]) -> Flag:
    absent = "not running" if first.kind in ("services", "containers") else "absent"
    later = _after_reboot(case, "is", first.next_boot or absent)
    message = f"{_NOUNS[first.kind]} is {first.now or absent} now, and {later}"
    if found[1:]:
        message += f" With it: {listed(it.subject for it in found if it is not first)}."
    return Flag(first.subject, "medium", message, words=[first.subject, _short(first)])


def _short(found: Disagreement) -> str:
    """How a command would spell the subject."""
    if found.kind == "network":
        return key_word(found.subject)
    return found.subject.partition("/")[2] if found.kind == "listeners" else found.subject.removesuffix(".service")


def _after_reboot(case: Case, verb: str, state: str) -> str:
    if case.recreated:
        return f"{verb} {state} after the container was recreated."
    return f"{verb} {state} after the reboot." if case.restart else f"would be {state} after a reboot (predicted)."
