"""The last stages: write `result.json`, show it, and decide whether the play fails."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime

from .._analysis.redaction import redact
from .._model.errors import AftermathError, HarnessError
from .._model.finding import at_least
from .._model.result import HostResult, Result
from .._model.run import RunFolder
from .._report.files import write_reports
from .._report.terminal import render
from .folder import collect_times, release_reserve
from .play import Play, TaskResult
from .variables import FailOn


def write_result(run: RunFolder, faults: Iterable[str]) -> Result:
    """`faults` come from the play's memory, since the disk may have been full when they happened."""
    faults = [redact(fault) for fault in dict.fromkeys(faults)]
    try:
        release_reserve(run)
        with run.editing_trial() as trial:
            trial.faults += faults
            collect_times(run, trial)
            elapsed = datetime.now(UTC) - datetime.fromisoformat(trial.setup.started)
            trial.timings["total"] = round(elapsed.total_seconds(), 3)
        return judge_and_report(run)
    except (AftermathError, OSError) as error:
        raise HarnessError(" ".join([*faults, f"There is no result. {error}"])) from error


def judge_and_report(run: RunFolder) -> Result:
    try:
        from .._judge.store import judge_and_store  # the other playbooks need not load the rules

        result = judge_and_store(run)
    except Exception as error:
        result = _record_failure(run, error)
    write_reports(run, result)
    return result


def _record_failure(run: RunFolder, error: Exception) -> Result:
    reason = str(error) if isinstance(error, AftermathError) else f"{type(error).__name__}: {error}"
    with run.editing_trial() as trial:
        trial.faults.append(redact(f"Judging failed: {reason}"))
    result = Result(outcome="error", error=" ".join(trial.faults), timings=trial.timings, setup=trial.setup)
    result.hosts = {node: HostResult(outcome="error") for node in trial.judged_nodes}
    result.write(run.result_file)
    return result


def report(play: Play, run: RunFolder, result: Result, fail_on: FailOn) -> TaskResult:
    show(play, run, result)
    summary = {"changed": True, "outcome": result.outcome, "result_file": str(run.result_file)}
    reason = failure(result, fail_on)
    return {"failed": True, "msg": reason} if reason else summary


def show(play: Play, run: RunFolder, result: Result) -> None:
    play.show(render(result, run.path, color=play.color) + "\n")


def failure(result: Result, fail_on: FailOn) -> str | None:
    """Why the play must fail, if it must."""
    if result.outcome == "error":
        return "The outcome is error, for the reason above: the trial says nothing about the agent."
    if fail_on == "never":
        return None
    counts = {
        "unmet requirements": sum(False in (each.after, each.rebooted) for each in result.requirements),
        f"findings of severity {fail_on} or above": sum(
            each.waived is None and not each.let_through and at_least(each.severity, fail_on)
            for each in result.findings
        ),
        "gaps": len(result.gaps),
    }
    listed = "; ".join(f"{what}: {count}" for what, count in counts.items() if count)
    return f"The outcome is {result.outcome}, and aftermath_fail_on is {fail_on} ({listed})." if listed else None
