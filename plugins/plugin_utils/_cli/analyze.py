"""`aftermath analyze`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from .._model.errors import InputError
from .output import print_table


def analyze(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A trace, a run folder or an InfraSet timeline.", show_default=False)
    ],
    instruction: Annotated[
        Path | None, typer.Option(help="A file with the agent's instruction, if FILE is not in a run folder.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line for each command.")] = False,
) -> None:
    """Say what the recorded commands of an agent do: force, URLs and reboots. None of them is run."""
    from .._analysis.commands.summary import Summary, labels
    from .._analysis.commands.timeline import Start, follow
    from .._model.run import RunFolder

    run = RunFolder(file if file.is_dir() else file.parent)
    task = run.read_trial().setup.task if file.is_dir() or run.trial_file.is_file() else None
    told = task.instruction if task else ""
    events = follow(run.trace_file if file.is_dir() else file, _text(instruction) if instruction else told)
    if as_json:
        for event in events:
            if isinstance(event, Start):
                print(json.dumps(labels(event)))
        return
    summary = Summary(events)
    print(f"Commands: {summary.commands}")
    for section in summary.sections.values():
        unknown = section.title == "Force" and summary.sections["Opaque"].count
        print(f"\n{section.title}: {section.count}" + (", and unknown in the opaque commands" if unknown else ""))
        print_table([["", *row] for row in section.rows])
        if section.count > len(section.rows):
            print(f"  and {section.count - len(section.rows)} more")
    print(f"\nSleeping: {summary.sleep_seconds:g} s asked for. Commands that poll: {summary.polling}")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
