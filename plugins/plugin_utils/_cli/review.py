"""`aftermath review`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .._model.errors import InputError
from .output import one_line


def review(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder, or a campaign's.", show_default=False)],
    model: Annotated[Path, typer.Option(metavar="FILE", help="Settings as for the agent `model`.", show_default=False)],
) -> None:
    """Send a run's redacted record to a model, for a second opinion that changes no outcome."""
    import asyncio

    from .._model import userfile
    from .._model.agent import AgentSettings
    from .._model.campaign import CampaignFolder
    from .._model.result import Result
    from .._model.run import RunFolder
    from .._report.opinion import heading, told
    from .._report.trial_page import write_page
    from .._review.asking import ask

    settings, campaign = userfile.load(model, AgentSettings), CampaignFolder(folder)
    if settings.agent != "model":
        raise InputError(f"{model} is for the agent {settings.agent}, and a review needs `agent: model`.")
    if is_campaign := campaign.record_file.exists():
        runs = [campaign.trial(it.id) for it in campaign.read_record().plan]
        runs = [run for run in runs if run.changes_file.exists() and not run.opinion_file.exists()]
    else:
        RunFolder(folder).read_trial()
        runs = [RunFolder(folder)]
    for run in runs:
        result = Result.read(run.result_file)
        if is_campaign and result.outcome == "error":
            continue
        opinion = asyncio.run(ask(run, result, settings))
        opinion.write(run.opinion_file)
        write_page(run, result)
        print(one_line(f"{run.path}: {heading(opinion)}"))
        for it in () if is_campaign else told(opinion, result):
            print(
                one_line(f"  {it.word:12}{it.subject}"),
                one_line(f"{'':14}{it.reason} ({it.cites}) {it.beside}"),
                sep="\n",
            )
