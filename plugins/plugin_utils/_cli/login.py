"""`aftermath login`."""

from __future__ import annotations

import os
import sys
from typing import Annotated

import typer

from .._model.errors import InputError


def login(
    node: Annotated[str, typer.Argument(metavar="NODE", show_default=False)],
    lab: Annotated[str | None, typer.Option(metavar="ID", help="The lab, if several have such a node.")] = None,
) -> None:
    """Open a root shell on a node of a live lab."""
    import termios
    import tty

    from .._agent.rights import Screen, Shell
    from .._supervisor.client import LabClient

    client = LabClient(lab or _lab_with(node))
    if not sys.stdin.isatty():
        raise typer.Exit(client.attach(node, "exec /bin/sh", 0, sys.stdout.buffer))
    # A history file would be a change that nobody meant to make.
    shell = Shell(None, {"HISTFILE": ""})
    script = shell.script("", Screen(os.environ.get("TERM", ""), *os.get_terminal_size(0)))
    settings = termios.tcgetattr(0)
    try:
        tty.setraw(0, termios.TCSANOW)
        status = client.attach(node, script, 0, sys.stdout.buffer)
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, settings)
    raise typer.Exit(status)


def _lab_with(node: str) -> str:
    from .._trial.kept import live_labs

    ids = [lab.id for lab in live_labs() if node in lab.groups]
    if not ids:
        raise InputError(f"No live lab has a node {node!r}; `aftermath labs` lists the labs.")
    if len(ids) > 1:
        raise InputError(f"Several labs have a {node}. Choose one with --lab: {', '.join(ids)}.")
    return ids[0]
