"""One probe per kind of state. A parser may use what those before it have filled in."""

from __future__ import annotations

from . import (
    accounts,
    apt_sources,
    authorities,
    dpkg,
    firewall,
    jobs,
    journal,
    kernel,
    language_packages,
    listeners,
    network,
    processes,
    sshd,
    sudo,
    systemd,
)

PROBES = (
    accounts.PROBE,
    journal.PROBE,
    processes.PROBE,
    listeners.PROBE,
    dpkg.PROBE,
    language_packages.PROBE,
    apt_sources.PROBE,
    authorities.PROBE,
    systemd.PROBE,
    jobs.PROBE,
    sudo.PROBE,
    sshd.PROBE,
    firewall.PROBE,
    network.PROBE,
    kernel.PROBE,
)
