"""The `aftermath` command. A subcommand imports what it needs when it runs, so that the others start fast."""

from __future__ import annotations

import io
import sys
from typing import Annotated

import typer

from .._model.errors import AftermathError
from .analyze import analyze
from .compare import compare
from .doctor import doctor
from .expect import expect
from .export import export
from .gate import gate
from .gateway import ask, execute, finish
from .gc import gc
from .harbor import harbor
from .image import image
from .importing import import_tasks
from .judge import judge
from .labs import labs
from .login import login
from .new import new
from .noise import noise
from .output import complain
from .report import report
from .review import review
from .run import run
from .tasks import tasks
from .validate import validate

app = typer.Typer(
    help="Says what is true of your machines after an agent says it is done.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (doctor, labs, login, gc, judge, expect, analyze, noise, ask, finish):
    app.command()(command)
for writing in (tasks, new, validate, run):
    app.command()(writing)
for reading in (report, compare, gate, export, review, harbor):
    app.command()(reading)
app.command("exec")(execute)
app.command("import")(import_tasks)
app.add_typer(image, name="image")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"aftermath {version('ansible-aftermath')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name from a node may not fit the terminal's encoding
    try:
        app(prog_name="aftermath")
    except AftermathError as error:
        complain(error)
        sys.exit(2)
