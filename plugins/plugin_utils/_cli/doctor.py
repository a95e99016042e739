"""`aftermath doctor`."""

from __future__ import annotations

import typer

from .output import print_table


def doctor() -> None:
    """Say what this controller lacks for a trial, and how to get it."""
    from .diagnosis import diagnose

    results = list(diagnose())
    print_table([(result.level, subject, result.text) for subject, result in results])
    if any(result.level == "missing" for _, result in results):
        raise typer.Exit(1)
