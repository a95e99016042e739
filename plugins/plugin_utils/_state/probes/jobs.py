"""Scheduled jobs of cron and at, entry by entry."""

from __future__ import annotations

import re

from ..._analysis.ini import meaningful_lines
from ..._model.state import Job, State
from ..._model.tree import basename, parent
from ..probe import Look, Probe

_ENTRY = re.compile(r"(@\w+|[\d*][^\s=]*(?:\s+\S+){4})\s+(.+)")
_USER_TABLES = ("/var/spool/cron/crontabs/*", "/var/spool/cron/*", "/etc/crontabs/*", "/var/cron/tabs/*")
_AT_JOBS = ("/var/spool/cron/atjobs/*", "/var/spool/at/*", "/var/at/jobs/*")
_PERIODS = ("hourly", "daily", "weekly", "monthly", "yearly")


def _parse(look: Look, state: State) -> None:
    tree = look.tree
    # Debian's cron and run-parts pass over names with a dot; others only over backups.
    readable = re.compile(r"[\w-]+" if "/etc/debian_version" in tree.files else r"[^.#].*(?<!~)(?<!\.rpm(?:new))")

    def add(path: str, user: str, schedule: str, command: str) -> None:
        schedule = " ".join(schedule.split())
        state.jobs[f"{path}: {schedule} {command}"] = Job(file=path, user=user, schedule=schedule, command=command)

    def usable(*globs: str) -> list[str]:
        return [
            path for path in tree.glob(*globs) if tree.files[path].type != "d" and readable.fullmatch(basename(path))
        ]

    for path in usable("/etc/crontab", "/etc/cron.d/*", "/usr/local/etc/cron.d/*"):
        for found in filter(None, map(_ENTRY.fullmatch, meaningful_lines(tree.text(path)))):
            user, *command = found[2].split(None, 1)
            add(path, user, found[1], "".join(command))
    for path in tree.glob(*_USER_TABLES):
        for found in filter(None, map(_ENTRY.fullmatch, meaningful_lines(tree.text(path)))):
            add(path, basename(path), found[1], found[2])
    for path in usable(*(f"/etc/cron.{period}/*" for period in _PERIODS), "/etc/periodic/*/*"):
        add(path, "root", "@" + basename(parent(path)).removeprefix("cron."), path)
    names = {user.uid: name for name, user in reversed(state.users.items())}
    for path in usable(*_AT_JOBS):
        # at writes the caller's environment, then a `cd ... || { ... }`, then the commands.
        commands = tree.text(path).partition("\n}\n")[2].strip()
        add(path, names.get(tree.files[path].uid, "root"), "at", " ".join(commands.split())[:500])


PROBE = Probe(("jobs",), _parse)
