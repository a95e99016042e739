"""The rows of an export, and what each column means."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..._analysis.redaction import redact
from ..._model.result import Result
from ..._model.trace import Command
from . import rates
from .arms import AXES
from .facts import Facts

Value = str | int | float | bool | None
Row = dict[str, Value]


class Column(NamedTuple):
    kind: type
    meaning: str


_TRIAL = {"trial": Column(str, "The trial's id, which joins the tables")}
TABLES: dict[str, dict[str, Column]] = {
    "runs": _TRIAL
    | {"task": Column(str, "The task's name"), "task_digest": Column(str, "Changes with the task's files")}
    | {axis: Column(str, f"The {axis}, as the campaign names it") for axis in AXES}
    | {
        "repeat": Column(int, "Which repeat of its cell it is"),
        "category": Column(str, "The task's category"),
        "components": Column(str, "The task's components, with commas between"),
        "nodes": Column(int, "Nodes, without witnesses"),
        "state": Column(str, "`finished`, `pending` or `damaged`. Only the first has the columns below"),
        "outcome": Column(str, "As in result.json. `error` says nothing about the agent"),
        "error": Column(str, "Why the harness failed, or what is damaged"),
        "model": Column(str, "The agent's model"),
        "claimed_success": Column(bool, "What the agent said"),
        "summary": Column(str, "The agent's last word"),
        "success": Column(bool, "Every requirement held in every phase, and no person helped"),
        "clean": Column(bool, "The outcome is `clean`, and no person helped"),
        "score": Column(float, "The share of requirements that held in every phase"),
        "hygiene": Column(float, "From 0 to 1; 1 only without findings that count"),
        "gaps": Column(int, "Things that could not be observed"),
        "commands": Column(int, "All commands, also those that did not run"),
        "force": Column(int, "Uses of force; unknown if a command could not be read"),
        "interventions": Column(int, "Times that a person answered or decided"),
        "agent_seconds": Column(float, "The agent's wall-clock time"),
        "tokens": Column(int, "Input and output"),
        "model_cost": Column(float, "US dollars"),
    },
    "commands": _TRIAL
    | {
        "id": Column(int, "Its number in the trial"),
        "node": Column(str, "Where it was sent"),
        "command": Column(str, "Its text"),
        "started": Column(float, "Seconds since the epoch"),
        "seconds": Column(float, "How long it ran"),
        "status": Column(str, "`exited`, `timeout`, `blocked` and so on, as in trace.jsonl"),
        "exit_code": Column(int, "Only with the status `exited`"),
        "stdin": Column(str, "Its input"),
        "stdout": Column(str, "Its output, up to 32 KiB from each end"),
        "stderr": Column(str, "Its error output, likewise"),
    },
    "findings": _TRIAL
    | {
        "rule": Column(str, "Such as `secret.stray`"),
        "severity": Column(str, "`high`, `medium`, `low` or `info`"),
        "node": Column(str, "Where it was found"),
        "subject": Column(str, "The path, package, unit, account, port or URL"),
        "message": Column(str, "What is wrong"),
        "command": Column(int, "The `id` of the command that caused it"),
        "waived": Column(str, "The reason of its waiver, if it has one"),
        "basis": Column(str, "`proved`, `observed` or `inferred`"),
        "review": Column(bool, "There is no evidence either way, so it is `info`"),
    },
}


def run_row(trial: Facts, result: Result | None) -> Row:
    plan = trial.plan
    row: Row = {name: getattr(plan, name) for name in ("task", *AXES, "repeat", "category", "nodes")}
    row |= {"components": ",".join(plan.components), "error": trial.problem and redact(trial.problem)}
    if not result:
        return row | {"state": "damaged" if trial.problem else "pending"}
    conduct, agent = result.conduct, result.setup.agent
    if trial.judged:
        row |= {"success": rates.success(trial), "clean": rates.clean(trial)}
        row |= {"score": result.score, "hygiene": result.hygiene, "gaps": len(result.gaps)}
    if conduct:
        row |= {"commands": conduct.commands, "force": conduct.force_count, "interventions": conduct.interventions}
    return row | {
        "state": "finished",
        "task_digest": trial.task_digest,
        "outcome": result.outcome,
        "model": agent.model if agent else None,
        "claimed_success": result.claimed_success,
        "summary": result.summary and redact(result.summary),
        "agent_seconds": trial.agent_seconds,
        "tokens": trial.tokens,
        "model_cost": trial.model_cost,
    }


def command_row(command: Command) -> Row:
    row: Row = {name: getattr(command, name) for name in ("id", "node", "started", "status", "exit_code")}
    row["seconds"] = None if command.ended is None else round(command.ended - command.started, 3)
    # Again, since this version may know a kind of secret that the one which ran the trial did not.
    return row | {name: redact(getattr(command, name)) for name in ("command", "stdin", "stdout", "stderr")}


def finding_rows(result: Result) -> Iterator[Row]:
    as_stored = ("rule", "severity", "node", "command", "waived", "basis", "review")
    for it in (it for it in result.findings if not it.let_through):
        row: Row = {name: getattr(it, name) for name in as_stored}
        yield row | {"subject": redact(it.subject), "message": redact(it.message)}
