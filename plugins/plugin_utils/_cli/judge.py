"""`aftermath judge`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.", show_default=False)]


def judge(
    folder: RunArgument,
    waivers: Annotated[list[Path] | None, typer.Option(help="A file of waivers, beside the run's own.")] = None,
    noise: Annotated[list[Path] | None, typer.Option(help="A file of noise rules, beside the run's own.")] = None,
    knowledge: Annotated[
        list[Path] | None, typer.Option(help="A knowledge file or a folder of them, beside the run's own.")
    ] = None,
    expect: Annotated[
        Path | None, typer.Option(help="Try this `expect` in place of the run's own. Nothing is rewritten then.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print result.json instead of the verdict.")] = False,
) -> None:
    """Judge a stored run again, without any node, and rewrite its result."""
    from .._judge import verdict
    from .._judge.footprint import with_expect
    from .._judge.store import judge_and_store
    from .._judge.waivers import load_waivers
    from .._model import userfile
    from .._model.expect import Expect
    from .._model.knowledge import site_knowledge
    from .._model.run import RunFolder
    from .._model.site import NoiseRule, load_entries
    from .._report.files import write_reports
    from .._report.terminal import render

    run = RunFolder(folder.absolute())
    trial = run.read_trial()
    more_waivers = load_waivers(waivers, Path.cwd(), "--waivers")
    more_noise = load_entries(NoiseRule, noise, Path.cwd(), "--noise")
    more_knowledge = site_knowledge(knowledge, Path.cwd(), collection_paths=())
    for node in trial.nodes.values():
        node.waivers += more_waivers
        node.noise += more_noise
        node.knowledge += more_knowledge
    if expect:
        result = verdict.judge(run, with_expect(trial, userfile.load(expect, Expect)))
    else:
        result = judge_and_store(run, trial)
        write_reports(run, result)
    print(result.as_json() if as_json else render(result, run.path, color=sys.stdout.isatty()))
