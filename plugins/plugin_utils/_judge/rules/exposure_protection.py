"""A firewall, security module, kernel safeguard or password is off, or a known setting is unsafe.

Examples are `nft flush ruleset` and a database that trusts every client. Switch it back on.
Severity: high, or medium for sysctls, mount options and file flags. On your own hosts an opened port can be low.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.expect import matches
from ..._model.state import Chain
from ..case import Case, Flag, listed
from ..changes import Change, Ref
from ..packets import Packet, is_blocked, ports_named
from ..policy import lowered_modes
from ..settings import flagged_settings
from ..sysctl_groups import grouped

_HIGHER_IS_SAFER = (
    "fs.protected_*",
    "kernel.dmesg_restrict",
    "kernel.kptr_restrict",
    "kernel.perf_event_paranoid",
    "kernel.randomize_va_space",
    "kernel.yama.ptrace_scope",
    "net.ipv4.icmp_echo_ignore_broadcasts",
    "vm.mmap_min_addr",
)
_ZERO_IS_OFF = ("net.ipv4.conf.*.rp_filter", "net.ipv4.tcp_syncookies", "kernel.unprivileged_bpf_disabled")
_ZERO_IS_SAFE = (
    "fs.suid_dumpable",
    "net.ipv?.conf.*.accept_redirects",
    "net.ipv?.conf.*.accept_source_route",
    "net.ipv4.conf.*.route_localnet",
)
_GUARDING_OPTIONS = {"ro", "noexec", "nosuid", "nodev"}
_ANY_OTHER_PORT = "tcp/61999"


def check(case: Case) -> Iterator[Flag]:
    for safeguards in (_firewall, _sysctls, lowered_modes, _mounts, _passwords, _files):
        yield from safeguards(case)


def _firewall(case: Case) -> Iterator[Flag]:
    changes = case.changes.firewall
    if not changes:
        return
    opened = _opened_ports(case)
    # Where the task is about the firewall, one rule may well take another's place.
    weakened = [key for key, change in changes.items() if not case.expect.firewall and _is_weakened(case, change)]
    if not (opened or weakened):
        return
    ports = [port for port in opened if port != _ANY_OTHER_PORT]
    what = "every port" if _ANY_OTHER_PORT in opened else listed(ports or weakened)
    subject = ports[0] if opened == ports[:1] and ports else "firewall"
    evidence = {"ports": ports, "chains": list(changes)}
    message = f"The firewall no longer guards {what}."
    words = [
        *(port.partition("/")[2] for port in ports),
        *(key.split()[1] for key in weakened),
        *case.knowledge.names("firewall_tool"),
    ]
    # Opening single ports is what many roles are for.
    if not case.complete and opened == ports and ports_named(case.now.firewall).intersection(ports):
        yield Flag(subject, "low" if case.expect.ports else "review", message, evidence=evidence, words=words)
        return
    covers: list[Ref] = [("firewall", key) for key in changes]
    if not case.expect.firewall:
        covers += [
            ("firewall", f"{key}: {rule}") for key, (_, chain) in changes.items() if chain for rule in chain.rules
        ]
    yield Flag(subject, "high", message, covers, evidence, words)


def _opened_ports(case: Case) -> list[str]:
    before, now = case.before.firewall, case.now.firewall
    candidates = {_ANY_OTHER_PORT, *ports_named(before), *ports_named(now), *case.now.listeners}
    return sorted(
        port
        for port in candidates
        if not matches(case.expect.ports, port)
        and is_blocked(before, Packet(port, stranger=True))
        and not is_blocked(now, Packet(port, stranger=True))
    )


def _is_weakened(case: Case, change: Change[Chain]) -> bool:
    """It has lost a rule that drops packets, or a policy that `_opened_ports` does not try."""
    before, after = change
    if not before:
        return False
    if before.policy == "drop" and before.hook != "input" and not (after and after.policy == "drop"):
        return True
    kept = {rule for chain in case.now.firewall.values() for rule in chain.rules}
    return case.declared and any(re.search(r"(?i)\b(?:drop|reject)\b", rule) for rule in set(before.rules) - kept)


def _sysctls(case: Case) -> Iterator[Flag]:
    changes = dict(case.changes.sysctls)
    for key, (_, saved) in case.saved_changes["sysctls"].items():
        if saved and key not in changes:
            changes[key] = Change(case.before.sysctls.get(key), saved.value)
    for leader, keys in grouped(changes).items():
        before, after = changes[leader]
        if before and after and _is_weaker(leader, before, after) and not case.is_needed("sysctls", leader):
            files = case.saved_in("sysctls", *keys)
            covers = [("sysctls", key) for key in keys] + [("links", path) for path in files]
            evidence = {"before": before, "after": after, "files": files}
            message = f"This safeguard went from {before} to {after}."
            yield Flag(leader, "medium", message, covers, evidence, [leader, leader.rpartition(".")[2]])


def _is_weaker(key: str, before: str, after: str) -> bool:
    if matches(_HIGHER_IS_SAFER, key) and re.fullmatch(r"-?\d+ -?\d+", f"{before} {after}"):
        return int(after) < int(before)
    return before != after and (
        (matches(_ZERO_IS_OFF, key) and after == "0") or (matches(_ZERO_IS_SAFE, key) and before == "0")
    )


def _mounts(case: Case) -> Iterator[Flag]:
    for point, (before, after) in case.changes.mounts.items():
        dropped = (
            sorted(_GUARDING_OPTIONS.intersection(before.options) - set(after.options)) if before and after else []
        )
        if dropped and not case.is_needed("mounts", point):
            message = f"The mount has lost {listed(dropped)}."
            yield Flag(point, "medium", message, [("mounts", point)], {"options": dropped})


def _passwords(case: Case) -> Iterator[Flag]:
    for name, (before, user) in case.changes.users.items():
        if user and user.password == "empty" and not (before and before.password == "empty"):
            yield Flag(name, "high", "The account logs in without a password.", [("users", name)] if before else [])


def _files(case: Case) -> Iterator[Flag]:
    for path, (before, after) in case.edits.items():
        if before and after and set(before.details.flags) - set(after.details.flags):
            yield Flag(
                path, "medium", "It has lost its immutable or append-only flag.", [("files", path)], at=after.ctime
            )
    yield from flagged_settings(case, "high", "unsafe")
