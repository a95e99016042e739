"""`aftermath doctor`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from .output import print_table


def doctor(
    variables: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A file of variables with your aftermath_qemu, aftermath_mirrors and aftermath_egress.",
        ),
    ] = None,
) -> None:
    """Say what this controller lacks for a trial, and how to get it."""
    from .._model import userfile
    from .diagnosis import diagnose

    results = list(diagnose(userfile.load(variables, dict[str, Any]) if variables else {}))
    print_table([(result.level, subject, result.text) for subject, result in results])
    if any(result.level == "missing" for _, result in results):
        raise typer.Exit(1)
