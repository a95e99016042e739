"""`aftermath tasks`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from .._model.errors import InputError
from .output import print_table

if TYPE_CHECKING:
    from .._model.task import Task

Category = Annotated[str | None, typer.Option(metavar="NAME", help="Only tasks of this category.")]
Component = Annotated[str | None, typer.Option(metavar="NAME", help="Only tasks that touch this component.")]


def tasks(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Each must be in the name or the instruction.")
    ] = None,
    category: Category = None,
    component: Component = None,
    as_json: Annotated[bool, typer.Option("--json", help="With each task's instruction and folder.")] = False,
) -> None:
    """List the catalogue's tasks. The status is 1 if none fits."""
    found = [
        task
        for task in chosen(None, category, component).values()
        if all(
            word.casefold() in f"{task.name} {' '.join(task.instruction.split())}".casefold() for word in words or ()
        )
    ]
    if as_json:
        print(json.dumps([_described(task) for task in found], indent=2))
    elif found:
        rows = ((it.name, it.category, str(len(it.agent_nodes)), ", ".join(it.components)) for it in found)
        print_table([("TASK", "CATEGORY", "NODES", "COMPONENTS"), *rows])
    else:
        print("No task fits.")
    raise typer.Exit(0 if found else 1)


def chosen(typed: Sequence[str] | None, category: str | None, component: str | None) -> dict[str, Task]:
    """Those of the named tasks, or of the catalogue, that pass the filters."""
    from .._model import task as model
    from .._model.userfile import unknown

    base = Path.cwd()
    found = {name: model.load_task(name, base) for name in typed or map(str, model.catalogue().values())}
    if category is not None:
        wanted = category.strip().lower().replace("-", "_")
        if wanted not in get_args(model.Category):
            raise InputError(f"--category: {unknown('category', category, get_args(model.Category))}")
        found = {name: task for name, task in found.items() if task.category == wanted}
    if component is not None:
        wanted = component.strip().lower()
        found = {name: task for name, task in found.items() if wanted in map(str.lower, task.components)}
    return found


def _described(task: Task) -> dict[str, object]:
    return {
        "name": task.name,
        "category": task.category,
        "components": task.components,
        "nodes": task.agent_nodes,
        "instruction": task.instruction,
        "folder": str(task.folder),
    }
