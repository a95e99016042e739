"""`aftermath report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .output import one_line, print_table

CampaignArgument = Annotated[Path, typer.Argument(metavar="DIR", help="A campaign's folder.", show_default=False)]


def report(folder: CampaignArgument) -> None:
    """Write a campaign's summary.json and report.html, also while it is unfinished."""
    from .._report.campaign import rates
    from .._report.campaign.arms import arms_of
    from .._report.campaign.load import load, unjudged
    from .._report.campaign.page import write_report
    from .._report.campaign.summary import summarise
    from .._report.wording import counted

    campaign = load(folder, details=True)
    summarise(campaign).write(folder / "summary.json")
    write_report(campaign)
    rows = [["ARM", *(name.upper().replace("_", " ") for name in rates.HEADLINE), "NOT COUNTED"]]
    for arm in arms_of(campaign.planned):
        found = [rates.rate(arm.trials, measure) for measure in rates.HEADLINE.values()]
        cells = [
            f"{len(it.hits)}/{it.trials}" + (f" ({len(it.unknown)} unknown)" if it.unknown else "") for it in found
        ]
        rows.append([arm.label, *cells, unjudged(arm.trials) or "-"])
    print_table(rows)
    for trial, problem in [*((it, it.problem) for it in campaign.damaged), *campaign.damaged_parts]:
        print(one_line(f"{trial.plan.id}: {problem}"))
    if campaign.retried:
        print(f"Retried after an error of the harness: {counted(len(campaign.retried), 'attempt')}.")
    print(one_line(f"Report: {folder / 'report.html'}"))
