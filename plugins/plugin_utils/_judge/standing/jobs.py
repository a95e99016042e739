"""The jobs whose use of files has to be seen before anything can be called unused."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..changes import Ref

if TYPE_CHECKING:
    from ..case import Case


def jobs_to_run(case: Case) -> list[Ref]:
    """Cron entries and the units of timers that are needed, or that the agent made. The boot runs `@reboot` itself."""
    if not case.watch:
        return []
    found: list[Ref] = [
        ("jobs", key)
        for key, job in case.now.jobs.items()
        if job.schedule not in ("@reboot", "at")
        and (("jobs", key) in case.graph.needed or (key in case.changes.jobs and job.file in case.edits))
    ]
    for name, timer in case.now.services.items():
        is_agents = not case.edits.keys().isdisjoint((*timer.files, *timer.links))
        if name.endswith(".timer") and timer.enabled and (is_agents or ("services", name) in case.graph.needed):
            found += (("services", it) for it in timer.needs if it.endswith(".service") and it in case.now.services)
    return list(dict.fromkeys(found))
