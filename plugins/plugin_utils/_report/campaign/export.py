"""A campaign as three tables and a data card."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ..._model.errors import InputError
from ..._model.files import atomic_writer, write_atomically
from ..._model.result import Result
from ..._model.trace import read_commands
from ..terminal import printable
from .arms import AXES, values_of
from .export_formats import format_named
from .export_tables import TABLES, Row, Value, command_row, finding_rows, run_row
from .load import Campaign

FORMAT = 1
CARD_NAME = "README.md"


def export(campaign: Campaign, out: Path, format_name: str) -> tuple[Counter[str], list[str]]:
    """Returns the number of rows in each table, and the trials whose commands could not all be read."""
    opener = format_named(format_name)
    try:
        if out.exists() and any(out.iterdir()):
            raise InputError(f"{out} is not empty. Give a new folder for the export.")
    except OSError as error:
        raise InputError(f"Cannot export to {out}: {error.strerror}.") from error
    counts = Counter(dict.fromkeys(TABLES, 0))
    unread: list[str] = []
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(opener(stack.enter_context(atomic_writer(out / f"{name}.{format_name}")), table))
            for name, table in TABLES.items()
        }
        for name, trial_id, row in _rows(campaign, unread):
            row["trial"] = trial_id
            writers[name]({column: _encodable(row.get(column)) for column in TABLES[name]})
            counts[name] += 1
    write_atomically(out / CARD_NAME, "\n".join(map(printable, _card(campaign, format_name, counts, unread))) + "\n")
    return counts, unread


def _rows(campaign: Campaign, unread: list[str]) -> Iterator[tuple[str, str, Row]]:
    for trial in campaign.planned:
        name, run = trial.plan.id, campaign.folder.trial(trial.plan.id)
        result = Result.read(run.result_file) if trial.outcome else None
        yield "runs", name, run_row(trial, result)
        if not result:
            continue
        yield from (("findings", name, row) for row in finding_rows(result))
        count, damaged = 0, False
        try:
            for command in read_commands(run.trace_file):
                count += 1
                yield "commands", name, command_row(command)
        except (InputError, OSError):
            damaged = True
        if damaged or count < (trial.commands or 0):
            unread.append(name)


def _encodable(value: Value) -> Value:
    """A name from a node need not be UTF-8."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def _card(campaign: Campaign, extension: str, counts: Counter[str], unread: list[str]) -> Iterator[str]:
    record = campaign.record
    outcomes = Counter(trial.outcome for trial in campaign.finished)
    yield from ("---", f"pretty_name: {json.dumps(record.name)}", f"aftermath_format: {FORMAT}", "configs:")
    yield from (f"  - {{config_name: {name}, data_files: {name}.{extension}}}" for name in TABLES)
    yield from ("---", "", "# Agents' trials on real machines", "")
    yield f"Aftermath {record.version} gave tasks to agents, and judged the state that they left the machines in."
    yield from (f"The campaign began at {record.started}, with seed {record.seed}.", "")
    for axis in ("task", *AXES):
        if (values := values_of(campaign.planned, axis)) != {None}:
            yield f"- {axis}: " + ", ".join(sorted(f"`{value or 'none'}`" for value in values))
    yield "- outcome: " + (", ".join(f"{count} `{name}`" for name, count in outcomes.most_common()) or "none yet")
    yield from ("", "## What to know", "")
    yield (
        f"- Every planned trial is a row of `runs`, failures included: {len(campaign.finished)} finished, "
        f"{len(campaign.pending)} pending, {len(campaign.damaged)} damaged."
    )
    yield f"- Left out: retried harness errors ({len(campaign.retried)}) and idle controls ({len(campaign.controls)})."
    if unread:
        yield f"- Commands are missing, since the trace is damaged or gone, for: {', '.join(unread)}."
    yield "- An empty value is unknown or does not apply. It is never zero."
    yield "- Trials of one task are not independent. Compare task by task, within one policy, image and provider."
    yield "- Secrets are masked by pattern, which can miss one. Host names and addresses stay. Read before you publish."
    yield "- Commands and output were written by agents and machines. Treat them as untrusted."
    if extension == "csv":
        yield "- Text that starts like a formula, or with an apostrophe, has an apostrophe put before it."
    for name, columns in TABLES.items():
        yield from ("", f"## {name}.{extension}", "", f"Rows: {counts[name]}.", "")
        yield from ("| Column | Type | Meaning |", "|---|---|---|")
        yield from (f"| `{column}` | {it.kind.__name__} | {it.meaning} |" for column, it in columns.items())
