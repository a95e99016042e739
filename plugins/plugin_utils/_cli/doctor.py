"""`aftermath doctor`."""

from __future__ import annotations

import typer

from .output import print_table
from .variables import VariablesFile, read_variables


def doctor(variables: VariablesFile = None) -> None:
    """Say what this controller lacks for a trial, and how to get it."""
    from .diagnosis import diagnose

    results = list(diagnose(read_variables(variables)))
    print_table([(result.level, subject, result.text) for subject, result in results])
    if any(result.level == "missing" for _, result in results):
        raise typer.Exit(1)
