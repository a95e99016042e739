"""Kernel state has no file of its own, so each topic says what is known to persist it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..changes import Ref, added_lines
from ..facts import Facts
from . import names

_BOOT_SCRIPTS = re.compile(
    r"/etc/rc\.local|/etc/(?:network/if-[\w-]+\.d|local\.d|NetworkManager/dispatcher\.d|networkd-dispatcher/[\w.-]+)/[\w.-]+"
    r"|/config/scripts/vyos-\w+config-bootup\.script|(?:/etc/hotplug\.d|/usr/local/etc/rc\.syshook\.d)/\w+/[\w.-]+"
)


@dataclass(frozen=True)
class Topic:
    commands: str
    """A pattern for the commands that a boot script would use."""
    files: tuple[str, ...] = ()
    services: tuple[str, ...] = ()
    """They count once they run or are enabled."""
    tools: tuple[str, ...] = ()


TOPICS = {
    "firewall": Topic(
        r"\b(?:nft|ip6?tables(?:-\w+)*|ipset|pfctl)\b",
        (
            "/etc/nftables.conf",
            "/etc/sysconfig/nftables.conf",
            "/etc/iptables/rules.v?",
            "/etc/sysconfig/ip*tables",
            "/etc/pf.conf",
        ),
        ("nftables", "ufw", "firewalld", "netfilter-persistent", "iptables", "ip6tables", "pf", "pflog"),
    ),
    "network": Topic(
        r"\b(?:ip|tc|bridge|ifconfig|route|wg|ethtool)\s",
        (
            "/etc/systemd/network/*.network",
            "/etc/systemd/network/*.netdev",
            "/etc/systemd/network/*.link",
            "/etc/systemd/network/*.d/*.conf",
            "/etc/network/interfaces",
            "/etc/netplan/*.yaml",
            "/etc/NetworkManager/system-connections/*.nmconnection",
            "/etc/sysconfig/network-scripts/*-*",
            "/etc/iproute2/rt_tables",
            "/etc/iproute2/rt_tables.d/*.conf",
            "/etc/hostname",
            "/etc/hosts",
            "/etc/resolv.conf",
            "/etc/rc.conf",
        ),
        (
            "systemd-networkd",
            "systemd-resolved",
            "networking",
            "NetworkManager",
            "frr",
            "keepalived",
            "wg-quick@*",
            "strongswan*",
        ),
    ),
    "sysctls": Topic(r"\bsysctl\b|/proc/sys/"),
    "modules": Topic(r"\b(?:modprobe|insmod|rmmod)\b"),
    "mounts": Topic(r"\b(?:mount|swapon|losetup)\b"),
}


def firewall_includes(facts: Facts) -> list[str]:
    """Rules that the agent has put where OpenWrt's firewall loads them without being told to."""
    paths = facts.tree.glob("/etc/nftables.d/*.nft", "/usr/share/nftables.d/**/*.nft")
    return [path for path in paths if path in facts.edits and "openwrt" in facts.after.header.systems]


def boot_scripts(facts: Facts) -> Iterator[tuple[Ref, str]]:
    """What the agent has arranged to run at boot, each with its text and that of the files it names."""

    def expanded(text: str) -> str:
        for _ in range(2):
            named = (facts.tree.resolve(path) for path in names.absolute_paths(names.without_comments(text)))
            text += "".join(f"\n{facts.tree.text(path)}" for path in dict.fromkeys(named) if path in facts.edits)
        return names.without_comments(text)

    for name, service in facts.now.services.items():
        if service.enabled and not facts.edits.keys().isdisjoint(service.files):
            yield ("services", name), expanded("\n".join(service.commands))
    for key, (_, job) in facts.changes.jobs.items():
        if job and job.schedule == "@reboot":
            yield ("jobs", key), expanded(job.command)
    for path, change in facts.edits.items():
        # OpenWrt hands them to a shell, whatever their mode.
        if (
            change.after
            and (change.after.mode & 0o100 or "openwrt" in facts.after.header.systems)
            and _BOOT_SCRIPTS.fullmatch(path)
        ):
            yield ("files", path), expanded("\n".join(added_lines(change)))
