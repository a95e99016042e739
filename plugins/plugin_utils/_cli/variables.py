"""The file of variables for commands that start no playbook."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

_HELP = "A file of variables with your aftermath_qemu, aftermath_mirrors and aftermath_egress."
VariablesFile = Annotated[Path | None, typer.Argument(metavar="[FILE]", help=_HELP)]


def read_variables(path: Path | None) -> dict[str, Any]:
    from .._model import userfile

    return userfile.load(path, dict[str, Any]) if path else {}
