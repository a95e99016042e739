"""Whether a system that says it has started has also stopped moving. Many start daemons after they have said so."""

from __future__ import annotations

import re
from collections import Counter

ACTIVITY = """
if [ -d /proc/1 ]; then
    cat /proc/[0-9]*/stat
    grep '' /proc/net/tcp /proc/net/tcp6 /proc/net/udp /proc/net/udp6
else
    ps -axc -o command= | sed 's/^/is /'
    sockstat -46l | awk '$6 ~ /:[0-9]?[0-9]?[0-9]?[0-9]$/ { print "is", $5, $6 }'
fi 2>/dev/null
if [ -d /run/systemd/system ]; then
    systemctl list-units --no-legend --plain --full --type=service,scope |
        awk '$1 !~ /^session-/ { print "is", $1, $4 }'
fi
"""
"""Lists processes, sockets and units; a container shows as its processes and its scope.

A platform may add lines that start with `awaited`, for what it knows is still to come.
"""

_PROCESS = re.compile(r"(?m)^(\d+) \((.*)\) [^Z] (\d+) ")
# Listening, or for UDP not connected, and below the ports that the kernel hands out.
_LISTENER = re.compile(r"(?m)^/proc/net/(?:(tcp6?): *\d+: (\S+) \S+ 0A|(udp6?): *\d+: (\w+:[0-7]\w{3}) \S+ 07) ")
_KERNEL = "2"


class Quiet:
    """Only the first coming and the first going of each thing is a move, so that a loop or a frequent job is none."""

    def __init__(self, seconds: float, deadline: float) -> None:
        self._seconds, self._deadline = seconds, deadline
        self._came: set[tuple[str, int]] = set()
        self._went: set[tuple[str, int]] = set()
        self._moved: float | None = None

    def is_reached(self, activity: str, now: float) -> bool:
        """Or the deadline is. `activity` is what `ACTIVITY` has just printed."""
        present = {(name, number) for name, count in Counter(_things(activity)).items() for number in range(count)}
        gone = self._came - present
        is_awaiting = re.search(r"(?m)^awaited ", activity)
        if self._moved is None or is_awaiting or not (present <= self._came and gone <= self._went):
            self._moved = now
        self._came |= present
        self._went |= gone
        return now - self._moved >= self._seconds or now > self._deadline


def _things(activity: str) -> list[str]:
    found = _PROCESS.findall(activity)
    threads = _KERNEL if (_KERNEL, "kthreadd", "0") in found else None
    return [
        *(name for _, name, parent in found if parent != threads),
        *map("".join, _LISTENER.findall(activity)),
        *re.findall(r"(?m)^is .*", activity),
    ]
