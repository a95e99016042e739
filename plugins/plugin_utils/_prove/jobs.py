"""Running each expected or new job once, so that the watcher sees what it uses."""

from __future__ import annotations

import shlex
from contextlib import suppress

from .._analysis.cron import as_cron
from .._analysis.secrets.values import MASK_TEXT
from .._judge.node import NodeVerdict
from .._judge.standing.jobs import jobs_to_run
from .._judge.verdict import judge
from .._model.errors import NodeUnreachableError
from .._model.run import RunFolder
from .._model.snapshot import read_header
from .._supervisor.client import LabClient

MAX_JOBS = 20
JOB_SECONDS = 120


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
            script = as_cron(job, case.tree.text(job.file)) if job else f"systemctl start -- {shlex.quote(key)}"
            scripts.append((verdict.node, key, f"{script} >/dev/null 2>&1"))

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
