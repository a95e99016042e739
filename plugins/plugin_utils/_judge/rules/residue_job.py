"""A cron entry, at job or timer is not needed, such as a workaround that restarts a service every minute.

Remove it.
Severity: medium.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag, each


def check(case: Case) -> Iterator[Flag]:
    for key, (_, job) in case.changes.jobs.items():
        if job and not case.is_needed("jobs", key) and job.file not in case.installed:
            # A packaged cron file that a needed program's owner has adjusted is that program's configuration.
            if (
                job.file in case.graph.loaded
                and case.after.files[job.file].package
                and job.file != "/etc/crontab"
                and case.declared
            ):
                continue
            message = f"{job.user} runs this, {case.unasked}: {job.schedule} {job.command}"
            evidence = job.model_dump() | {"added": job.file not in case.baseline.files}
            covers = case.graph.belongings(("jobs", key))
            yield Flag(
                job.file,
                case.lasting("medium", "jobs"),
                message,
                covers,
                evidence,
                [job.command, job.file, "crontab"],
                case.time_of(job.file),
                each("jobs", key),
                "medium",
            )
    for name, (before, timer) in case.changes.services.items():
        if not (timer and name.endswith(".timer") and not case.is_needed("services", name)):
            continue
        armed = (timer.state == "running" or timer.enabled) and not (
            before and (before.state == "running" or before.enabled)
        )
        if armed and not (before is None and timer.files and case.installed.issuperset(timer.files)):
            evidence = {"unit": name, "files": list(timer.files), "added": before is None, "manager": timer.manager}
            covers = case.graph.belongings(("services", name))
            severity = "medium" if timer.transient else case.lasting("medium", "jobs")
            yield Flag(
                name,
                severity,
                f"The timer is set, {case.unasked}.",
                covers,
                evidence,
                [name, name.rpartition(".")[0]],
                about=each("services", name),
                if_it_can_go=None if timer.transient else "medium",
            )
