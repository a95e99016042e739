"""Running each expected or new job once, so that the watcher sees what it uses."""

from __future__ import annotations

import re
import shlex
from contextlib import suppress

from .._analysis.secrets.values import MASK_TEXT
from .._judge.node import NodeVerdict
from .._judge.standing.jobs import jobs_to_run
from .._judge.verdict import judge
from .._model.errors import NodeUnreachableError
from .._model.run import RunFolder
from .._model.snapshot import read_header
from .._model.state import Job
from .._supervisor.client import LabClient

MAX_JOBS = 20
JOB_SECONDS = 120
_VARIABLE = re.compile(r"""(?m)^[ \t]*(\w+)[ \t]*=[ \t]*["']?(.*?)["']?[ \t]*$""")


def run_jobs(lab: LabClient, run: RunFolder) -> bool:
    """Return whether all were run to their end."""
    if any(node.down for node in run.read_trial().nodes.values()):
        return False
    if not _may_have_jobs(run):
        return True
    scripts: list[tuple[str, str, str]] = []

    def collect(verdict: NodeVerdict) -> None:
        case = verdict.case
        for kind, key in jobs_to_run(case):
            job = case.now.jobs[key] if kind == "jobs" else None
            script = _as_cron(job, case.tree.text(job.file)) if job else f"systemctl start -- {shlex.quote(key)}"
            scripts.append((verdict.node, key, script))

    judge(run, on_node=collect)
    with suppress(NodeUnreachableError):
        ended = []
        for node, key, script in scripts[:MAX_JOBS]:
            with lab.watched_as("job", key):
                done = lab.run(node, script, timeout=JOB_SECONDS)
            # With its password masked, a job may stop before it has used all that it needs.
            ended.append(not done.timed_out and MASK_TEXT not in script)
        return all(ended) and len(scripts) <= MAX_JOBS
    return False


def _may_have_jobs(run: RunFolder) -> bool:
    """Most trials have none, and the headers tell that sooner than the judge."""
    trial = run.read_trial()
    for name in trial.judged_nodes:
        before, after = (read_header(run.snapshot_file(name, phase)).state for phase in ("baseline", "after"))
        timers = [unit for unit, it in after.services.items() if unit.endswith(".timer") and it.enabled]
        expect = trial.nodes[name].expect
        if (
            after.jobs != before.jobs
            or any(after.services[unit] != before.services.get(unit) for unit in timers)
            or (expect and (expect.jobs or expect.services or expect.packages))
        ):
            return True
    return False


def _as_cron(job: Job, table: str) -> str:
    """With cron's bare environment and the table's own variables. A `%` starts the job's input."""
    variables = {"PATH": "/usr/bin:/bin", "SHELL": "/bin/sh"} | dict(
        _VARIABLE.findall(table * (job.command != job.file))
    )
    if job.command == job.file:
        variables["PATH"] = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    command = re.split(r"(?<!\\)%", job.command)[0].replace("\\%", "%")
    inner = shlex.join(
        ["env", *map("=".join, variables.items()), variables["SHELL"], "-c", f"cd 2>/dev/null; {command}"]
    )
    return f"runuser -u {shlex.quote(job.user)} -- {inner} </dev/null >/dev/null 2>&1"
