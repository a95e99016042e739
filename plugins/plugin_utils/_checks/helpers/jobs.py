"""Firing a scheduled job, whether cron or a timer has it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from testinfra.host import Host

from ..._analysis import cron
from ..._model.state import Job
from . import name_of, require, run_tool

_CRON_RUNS = "grep -qsxE 'crond?' /proc/[0-9]*/comm"
# Cron passes over a table that others could have written, or whose last line has no end, and over a mere file.
_SYSTEM = "-user root ! -perm /022 -exec sh -c 'test -z \"$(tail -c 1 \"$0\")\"' {} ';'"
_TIMERS = "systemctl list-units --type=timer --state=active --plain --no-legend | cut -d ' ' -f 1"


def run_job(node: Host, mentioning: str, *, seconds: float = 120) -> None:
    """Run each scheduled job that mentions the text, as its scheduler would, and wait for its end."""
    if not mentioning.strip():
        raise ValueError("every job mentions the empty text")
    jobs = (*_timers(node), *_entries(node))
    found = [(name, command) for name, text, command in jobs if _is_in(node, mentioning, text)]
    require(found, f"no active timer on {name_of(node)}, and no job of a running cron, mentions {mentioning!r}")
    for name, command in found:
        result = node.run(f"{command} 2>&1", timeout=seconds)
        require(result.succeeded, f"the job {name} on {name_of(node)} exited {result.rc}: {result.stdout[-300:]}")


def _is_in(node: Host, wanted: str, text: str) -> bool:
    """In the job itself, or in a script that it names."""
    paths = shlex.join(dict.fromkeys(re.findall(r"(?<![\w.])/[\w./+@-]+", text)))
    search = f'[ -f "$it" ] && [ -x "$it" ] && grep -qIF -e {shlex.quote(wanted)} "$it" && exit'
    return wanted in text or bool(node.run(f"for it in {paths}; do {search}; done; false").succeeded)


def _timers(node: Host) -> Iterator[tuple[str, str, str]]:
    """Each as its name, the text that is searched, and the command that fires it."""
    for timer in node.run(_TIMERS).stdout.split():
        unit = node.run("systemctl show --value -p Unit -- %s", timer).stdout.strip()
        commands = node.run("systemctl show --value -p ExecStart -- %s", unit).stdout
        text = " ".join([timer, unit, *re.findall(r"argv\[\]=(.*?) ; ", commands)])
        # Without --wait, a unit that is not oneshot would count as done once it has started.
        yield timer, text, f"systemctl start --wait -- {shlex.quote(unit)}"


def _entries(node: Host) -> Iterator[tuple[str, str, str]]:
    if not node.run(_CRON_RUNS).succeeded:
        return
    on_debian = node.run("test -e /etc/debian_version").succeeded

    def files(globs: tuple[str, ...], test: str = "") -> list[str]:
        listing = run_tool(node, "find", f"find -L {' '.join(globs)} -maxdepth 0 -type f {test} -print0").stdout
        return [path for path in listing.split("\0") if path and (not test or cron.is_read(path, on_debian=on_debian))]

    jobs: list[tuple[Job, str]] = [(cron.of_script(path), "") for path in files(cron.SCRIPTS, "-perm -100")]
    tables = (files(cron.SYSTEM_TABLES, _SYSTEM), cron.of_system_table), (files(cron.USER_TABLES), cron.of_user_table)
    for paths, read in tables:
        for path in paths:
            table = node.run("cat %s", path).stdout
            jobs += ((job, table) for job in read(path, table) if job.schedule != "@reboot")
    for job, table in jobs:
        own_file = job.file if job.file.startswith("/etc/cron.") else ""
        yield job.command, f"{own_file} {job.command}", cron.as_cron(job, table)
