"""`aftermath harbor`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .output import one_line


def harbor(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)],
    names: Annotated[list[str] | None, typer.Argument(metavar="[TASK]...", help="Default: the catalogue.")] = None,
    solution: Annotated[str, typer.Option(help="The one that Harbor's oracle plays.")] = "reference",
) -> None:
    """Write tasks as a Harbor data set."""
    from .._harness.dataset import export
    from .._model.task import catalogue, load_task
    from .._report.wording import counted, some

    tasks = [load_task(name, Path.cwd()) for name in names or catalogue()]
    unsolved = export(tasks, out, solution)
    print(one_line(f"{out} has {counted(len(tasks), 'task')}."))
    if unsolved:
        print(one_line(f"The oracle cannot play these, which have no {solution} that is a list: {some(unsolved)}."))
