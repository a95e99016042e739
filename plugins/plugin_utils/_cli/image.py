"""`aftermath image`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from .output import one_line, print_table
from .variables import VariablesFile, read_variables

image = typer.Typer(help="Work with images.", no_args_is_help=True, rich_markup_mode=None)


@image.command()
def check(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An image, or its definition.", show_default=False)],
    variables: VariablesFile = None,
    run_dir: Annotated[Path | None, typer.Option(help="A new folder to keep the snapshots and results in.")] = None,
) -> None:
    """Boot an image, install a package, and show that changes on it are judged rightly. Exits with 1 if not."""
    from .._trial.image_check import check_image, where

    def progress(step: str) -> None:
        print(*map(one_line, step.splitlines()), sep="\n", file=sys.stderr, flush=True)

    report = check_image(name, run_dir, progress, read_variables(variables))
    print_table([("CHECK", "RESULT", "DETAIL"), *report.verdicts])
    if report.bundle:
        print(one_line(where(report.bundle)))
        raise typer.Exit(1)
