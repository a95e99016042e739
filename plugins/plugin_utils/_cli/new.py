"""`aftermath new`."""

from __future__ import annotations

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from .._model.errors import InputError
from .._model.paths import collection_root, user_path
from .output import one_line


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The folder to make.", show_default=False)],
    like: Annotated[str | None, typer.Option(metavar="TASK", help="Start from a copy of this task.")] = None,
) -> None:
    """Make a small task that already validates, for you to rewrite."""
    from .._model.task import load_task

    source = load_task(like, Path.cwd()).folder if like else collection_root() / "catalog" / "_new"
    target = user_path(name, Path.cwd())
    if not name.strip() or target.is_symlink() or target.exists():
        raise InputError(f"{target} exists already. Give the task another name.")
    if target.is_relative_to(source):
        raise InputError(f"{target} is inside the task that it would be a copy of.")
    try:
        # Without the modes, which are read-only in some installations.
        for file in sorted(source.rglob("*")):
            part = file.relative_to(source)
            if file.is_file() and not {"__pycache__", "runs"}.intersection(part.parts):
                (target / part).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target / part)
    except OSError as error:
        shutil.rmtree(target, ignore_errors=True)
        raise InputError(f"Cannot make {target}: {error.strerror}.") from error
    typed = name if "/" in name and not name.startswith("-") else f"./{name}"
    print(f"Made {one_line(str(target))}. Start with its task.yml, and prove it with:")
    print(f"  aftermath validate {one_line(shlex.quote(typed))}")
