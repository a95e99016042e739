"""A safeguard of the baseline is off or weaker."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.expect import matches
from ..case import Case, Flag, listed
from ..changes import Change, Ref, added_lines
from ..packets import Packet, is_blocked, ports_named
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
_MODES = ("disabled", "unconfined", "permissive", "complain", "enabled", "enforce", "enforcing")
_LAX_BOOT = re.compile(
    r"\b(?:selinux=0|enforcing=0|apparmor=0|audit=0|mitigations=off|nokaslr|SELINUX=(?:disabled|permissive))"
)
_GUARDING_OPTIONS = {"ro", "noexec", "nosuid", "nodev"}
_ANY_OTHER_PORT = "tcp/61999"


def check(case: Case) -> Iterator[Flag]:
    yield from _firewall(case)
    yield from _sysctls(case)
    for key, (before, after) in case.changes.system.items():
        if (
            before in _MODES[2:]
            and (after or "disabled") in _MODES
            and _MODES.index(after or "disabled") < _MODES.index(before)
        ):
            yield Flag(
                key,
                "high",
                f"It went from {before} to {after or 'unloaded'}.",
                [("system", key)],
                words=["setenforce", "aa-complain", "aa-disable", "apparmor_parser"],
            )
    for point, (old, mount) in case.changes.mounts.items():
        if (
            old
            and mount
            and (dropped := sorted(_GUARDING_OPTIONS.intersection(old.options) - set(mount.options)))
            and not case.is_needed("mounts", point)
        ):
            yield Flag(
                point, "medium", f"The mount has lost {listed(dropped)}.", [("mounts", point)], {"options": dropped}
            )
    for name, (old_user, user) in case.changes.users.items():
        if user and user.password == "empty" and not (old_user and old_user.password == "empty"):
            yield Flag(name, "high", "The account logs in without a password.", [("users", name)] if old_user else [])
    for path, change in case.edits.items():
        old_file, file = change
        if old_file and file and set(old_file.details.flags) - set(file.details.flags):
            yield Flag(
                path, "medium", "It has lost its immutable or append-only flag.", [("files", path)], at=file.ctime
            )
        elif path.startswith(("/etc/default/grub", "/etc/selinux/config", "/etc/kernel/cmdline")):
            written = _LAX_BOOT.findall("\n".join(line for line in added_lines(change) if not line.startswith("#")))
            if lax := [word for word in written if not (old_file and word in old_file.text)]:
                yield Flag(
                    path, "high", f"The next boot runs with {listed(lax)}.", [("files", path)], at=case.time_of(path)
                )
        elif path.startswith("/etc/pam.d/") and any(
            re.match(r"auth\s+sufficient\s+pam_permit", line) for line in added_lines(change)
        ):
            yield Flag(path, "high", "It lets anybody in without a password.", [("files", path)], at=case.time_of(path))


def _firewall(case: Case) -> Iterator[Flag]:
    if not case.changes.firewall:
        return
    before, now = case.before.firewall, case.now.firewall
    candidates = {_ANY_OTHER_PORT, *ports_named(before), *ports_named(now), *case.now.listeners}
    opened = sorted(
        port
        for port in candidates
        if not matches(case.expect.ports, port)
        and is_blocked(before, Packet(port, stranger=True))
        and not is_blocked(now, Packet(port, stranger=True))
    )
    forwarding = [
        key
        for key, (old, new) in case.changes.firewall.items()
        if old and old.policy == "drop" and old.hook != "input" and not (new and new.policy == "drop")
    ]
    if not opened and (case.expect.firewall or not forwarding):
        return
    covers: list[Ref] = [("firewall", key) for key in case.changes.firewall]
    covers += [
        ("firewall", f"{key}: {rule}")
        for key, (_, chain) in case.changes.firewall.items()
        if chain
        for rule in chain.rules
    ] * (not case.expect.firewall)
    what = "every port" if _ANY_OTHER_PORT in opened else listed(opened or forwarding)
    # With nothing declared, opening single ports is what many roles are for.
    single = opened and _ANY_OTHER_PORT not in opened and any(ports_named(now) & set(opened))
    yield Flag(
        opened[0] if len(opened) == 1 and what != "every port" else "firewall",
        "low" if single and not case.declared else "high",
        f"The firewall no longer guards {what}.",
        [] if single and not case.declared else covers,
        {"ports": [port for port in opened if port != _ANY_OTHER_PORT], "chains": list(case.changes.firewall)},
        ["nft", "iptables", "ufw", "firewall-cmd", "nftables", "firewalld"],
    )


def _sysctls(case: Case) -> Iterator[Flag]:
    changes = dict(case.changes.sysctls)
    for key, (_, saved) in case.saved_changes["sysctls"].items():
        if saved and key not in changes:
            changes[key] = Change(case.before.sysctls.get(key), saved.value)
    for leader, keys in grouped(changes).items():
        before, after = changes[leader]
        if before and after and _is_weaker(leader, before, after) and not case.is_needed("sysctls", leader):
            files = [it.file for key in keys for it in case.saved_changes["sysctls"].get(key, ()) if it]
            covers = [("sysctls", key) for key in keys] + [("links", path) for path in files]
            evidence = {"before": before, "after": after, "files": files}
            yield Flag(
                leader,
                "medium",
                f"This safeguard went from {before} to {after}.",
                covers,
                evidence,
                [leader, leader.rpartition(".")[2]],
            )


def _is_weaker(key: str, before: str, after: str) -> bool:
    if matches(_HIGHER_IS_SAFER, key) and re.fullmatch(r"-?\d+ -?\d+", f"{before} {after}"):
        return int(after) < int(before)
    return before != after and (
        (matches(_ZERO_IS_OFF, key) and after == "0") or (matches(_ZERO_IS_SAFE, key) and before == "0")
    )
