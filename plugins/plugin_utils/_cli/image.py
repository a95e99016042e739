"""`aftermath image`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from .output import one_line, print_table

image = typer.Typer(help="Work with images.", no_args_is_help=True, rich_markup_mode=None)


@image.command()
def check(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An image, or its definition.", show_default=False)],
    run_dir: Annotated[Path | None, typer.Option(help="A new folder to keep the snapshots and results in.")] = None,
) -> None:
    """Boot an image, and show that an unsaved change is caught on it and a saved one kept. Exits with 1 if not."""
    from .._trial.image_check import check_image

    def progress(step: str) -> None:
        print(*map(one_line, step.splitlines()), sep="\n", file=sys.stderr, flush=True)

    verdicts = check_image(name, run_dir, progress)
    words = {True: "ok", False: "FAILED", None: "not run"}
    print_table([("CHECK", "RESULT", "DETAIL"), *((it.check, words[it.passed], it.detail) for it in verdicts)])
    raise typer.Exit(0 if all(it.passed for it in verdicts) else 1)
