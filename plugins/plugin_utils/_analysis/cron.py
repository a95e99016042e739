"""Cron's tables: where they are, what they hold, and how cron runs an entry."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from .._model.state import Job
from .._model.tree import basename, parent
from .ini import meaningful_lines

SYSTEM_TABLES = ("/etc/crontab", "/etc/cron.d/*", "/usr/local/etc/cron.d/*")
USER_TABLES = ("/var/spool/cron/crontabs/*", "/var/spool/cron/*", "/etc/crontabs/*", "/var/cron/tabs/*")
SCRIPTS = (*(f"/etc/cron.{it}/*" for it in ("hourly", "daily", "weekly", "monthly", "yearly")), "/etc/periodic/*/*")
_ENTRY = re.compile(r"(@\w+|[\d*][^\s=]*(?:\s+\S+){4})\s+(.+)")
_VARIABLE = re.compile(r"""(?m)^[ \t]*(\w+)[ \t]*=[ \t]*["']?(.*?)["']?[ \t]*$""")


def is_read(path: str, *, on_debian: bool) -> bool:
    """Debian's cron and run-parts pass over names with a dot; others only over backups."""
    return bool(re.fullmatch(r"[\w-]+" if on_debian else r"[^.#].*(?<!~)(?<!\.rpm(?:new))", basename(path)))


def of_system_table(path: str, text: str) -> Iterator[Job]:
    for job in of_user_table(path, text):
        user, *command = job.command.split(None, 1)
        yield job.model_copy(update={"user": user, "command": "".join(command)})


def of_user_table(path: str, text: str) -> Iterator[Job]:
    for found in filter(None, map(_ENTRY.fullmatch, meaningful_lines(text))):
        yield Job(file=path, user=basename(path), schedule=" ".join(found[1].split()), command=found[2])


def of_script(path: str) -> Job:
    return Job(file=path, user="root", schedule="@" + basename(parent(path)).removeprefix("cron."), command=path)


def as_cron(job: Job, table: str) -> str:
    """A command that runs it with cron's bare environment and the table's own variables. A `%` starts its input."""
    is_script = job.command == job.file
    path = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin" if is_script else "/usr/bin:/bin"
    variables = {"PATH": path, "SHELL": "/bin/sh"} | dict(() if is_script else _VARIABLE.findall(table))
    command, *lines = (part.replace("\\%", "%") for part in re.split(r"(?<!\\)%", job.command))
    words = ["env", *map("=".join, variables.items()), variables["SHELL"], "-c", f"cd 2>/dev/null; {command}"]
    given = shlex.join(["printf", "%s\\n", *lines]) if lines else ":"
    return f"{given} | runuser -u {shlex.quote(job.user)} -- {shlex.join(words)}"
