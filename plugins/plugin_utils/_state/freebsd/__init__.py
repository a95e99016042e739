"""FreeBSD, and so OPNsense: the probes that take the place of those which need Linux."""

from __future__ import annotations

from dataclasses import replace

from .. import devices
from ..probes import accounts, authorities, jobs, language_packages, sshd, sudo
from . import firewall, kernel, network, pkg, processes, services

# master.passwd, put into the form of Linux's two files.
_ACCOUNTS = """
accounts() {
    awk -F: '/^[^#]/ { print "passwd:" $1 ":x:" $3 ":" $4 ":" $8 ":" $9 ":" $10
        print "shadow:" $1 ":" $2 "::::::" ($7 ? $7 : "") }' /etc/master.passwd && lines /etc/group
}
ask accounts accounts"""

PROBES = (
    devices.PROBE,
    replace(accounts.PROBE, script=_ACCOUNTS),
    processes.PROBE,
    processes.LISTENERS,
    pkg.PROBE,
    language_packages.PROBE,
    authorities.PROBE,
    services.PROBE,
    jobs.PROBE,
    sudo.PROBE,
    sshd.PROBE,
    firewall.PROBE,
    network.PROBE,
    kernel.PROBE,
)
