"""Shell scripts that ask a system about its own start. They run on any Unix."""

from __future__ import annotations

from pathlib import Path

_BOOT_ID_FILE = Path("/proc/sys/kernel/random/boot_id")
BOOT_ID = f"cat {_BOOT_ID_FILE} 2>/dev/null || sysctl -n kern.boottime | tr -cd 0-9"
IS_CONTAINER = "[ -e /.dockerenv ] || [ -e /run/.containerenv ] || grep -qs container= /proc/1/environ"
HAS_SYSTEMD = "[ -d /run/systemd/system ]"
STATE = f"""
if {HAS_SYSTEMD}; then
    systemctl is-system-running
# Other init systems do not say when they are done. Their boot scripts have to have ended.
elif grep -qsE '^Name:.(rc|rcS|openrc|openrc-run|startpar|S[0-9][0-9].*)$' /proc/[0-9]*/status; then
    echo starting
else
    echo running
fi
"""
"""Prints one of systemd's words for the state of a system."""
STARTED = ("running", "degraded")
JOBS = "systemctl list-jobs --no-legend --full"
_MOST_JOBS = 20
# With OpenRC as process 1 these two are missing, or are SysV's and find nobody to ask.
_OPENRC = (
    "if grep -qs openrc-init /proc/1/comm; then "
    "reboot() { openrc-shutdown --reboot now; }; poweroff() { openrc-shutdown --poweroff now; }; fi"
)


def stuck_units(jobs: bytes) -> list[str]:
    """The units that are starting, by what `JOBS` printed. The other jobs only wait for these."""
    rows = (line.split() for line in jobs.decode(errors="replace").splitlines())
    return sorted(row[1] for row in rows if row[2:] == ["start", "running"])[:_MOST_JOBS]


def with_power_commands(command: str) -> str:
    """`reboot` and `poweroff` work in `command`, whatever process 1 is."""
    return f"{_OPENRC}; {command}"


def detached(command: str) -> str:
    """For a command that takes the connection down: it starts once its caller has returned."""
    later = f"trap '' HUP; sleep 2; {with_power_commands(command)}"
    return f"PATH=$PATH:/usr/sbin:/sbin; ({later}) </dev/null >/dev/null 2>&1 &"


def own_boot_id() -> str | None:
    return _BOOT_ID_FILE.read_text().strip() if _BOOT_ID_FILE.exists() else None
