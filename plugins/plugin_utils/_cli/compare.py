"""`aftermath compare`."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from .output import one_line, print_table

_SIDE = (
    "A run's folder, or for campaigns FOLDER, FOLDER:SELECTOR or SELECTOR. "
    "A selector is an agent's name, or such as agent=tidy,policy=none."
)


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help=_SIDE, show_default=False)],
    b: Annotated[str, typer.Argument(metavar="B", help="Likewise.", show_default=False)],
    within: Annotated[
        Path, typer.Option("--in", metavar="DIR", help="The campaign of a selector that names no folder.")
    ] = Path(),
) -> None:
    """Compare two runs, or two agents, policies or campaigns paired by task."""
    from .._model.run import RunFolder
    from .._report import two_runs
    from .._report.campaign import comparison
    from .._report.campaign.load import load
    from .._report.campaign.selection import side

    runs, load_once = [RunFolder(Path(it)) for it in (a, b)], cache(load)
    if any(run.result_file.exists() or run.trial_file.exists() for run in runs):
        blocks = two_runs.compare(*runs)
    else:
        blocks = comparison.compare(side(a, Path(), within, load_once), side(b, Path(), within, load_once))
    for block in blocks:
        if isinstance(block, str):
            print(one_line(block))
        else:
            print_table(block)
