"""Scheduled jobs of cron and at, entry by entry."""

from __future__ import annotations

from ..._analysis import cron
from ..._model.state import Job, State
from ..probe import Look, Probe

_AT_JOBS = ("/var/spool/cron/atjobs/*", "/var/spool/at/*", "/var/at/jobs/*")


def _parse(look: Look, state: State) -> None:
    tree, on_debian = look.tree, "/etc/debian_version" in look.tree.files

    def usable(*globs: str) -> list[str]:
        return [it for it in tree.glob(*globs) if tree.files[it].type != "d" and cron.is_read(it, on_debian=on_debian)]

    jobs = [job for path in usable(*cron.SYSTEM_TABLES) for job in cron.of_system_table(path, tree.text(path))]
    jobs += (job for path in tree.glob(*cron.USER_TABLES) for job in cron.of_user_table(path, tree.text(path)))
    jobs += map(cron.of_script, usable(*cron.SCRIPTS))
    names = {user.uid: name for name, user in reversed(state.users.items())}
    for path in usable(*_AT_JOBS):
        # at writes the caller's environment, then a `cd ... || { ... }`, then the commands.
        commands = " ".join(tree.text(path).partition("\n}\n")[2].split())[:500]
        jobs.append(Job(file=path, user=names.get(tree.files[path].uid, "root"), schedule="at", command=commands))
    state.jobs.update({f"{job.file}: {job.schedule} {job.command}": job for job in jobs})


PROBE = Probe(("jobs",), _parse)
