"""`aftermath import`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .._model.errors import InputError
from .._model.paths import user_path
from .output import complain, one_line


def import_tasks(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="A task, or a folder of tasks.", show_default=False)],
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="The folder to make; for several tasks, the one to make them in.")
    ] = None,
) -> None:
    """Turn tasks of Harbor or InfraSet into Aftermath's, and name what cannot be carried over."""
    from .._importing.importer import find_tasks, import_task

    source, place = user_path(folder, Path.cwd()), user_path(out or ".", Path.cwd())
    tasks, made = find_tasks(source), 0
    for task in tasks:
        target = place if out and task == source else place / task.name
        try:
            draft = import_task(task, target)
        except InputError as error:
            complain(error)
            continue
        made += 1
        print(one_line(f"Made {target} from {draft.origin}."))
        for title, lines in draft.remarks().items():
            print(f"  {title}:", *(f"  - {line}" for line in lines), sep="\n")
    if len(tasks) > 1:
        print(f"Imported: {made} of {len(tasks)}.")
    if made < len(tasks):
        raise typer.Exit(1 if made else 2)
