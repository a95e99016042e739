"""`aftermath export`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .output import one_line
from .report import CampaignArgument


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    PARQUET = "parquet"


def export(
    folder: CampaignArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.", show_default=False)],
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="Of the tables.")] = Format.JSONL,
) -> None:
    """Write a campaign's runs, commands and findings as tables, redacted, with a data card."""
    from .._report.campaign import export as exporting
    from .._report.campaign.load import load, unjudged
    from .._report.wording import some

    campaign = load(folder)
    counts, unread = exporting.export(campaign, out, form.value)
    print(one_line(f"Rows in {out}: " + ", ".join(f"{name} {count}" for name, count in counts.items()) + "."))
    if missing := unjudged(campaign.planned):
        print(f"Among the runs: {missing}.")
    if unread:
        print(one_line(f"Commands are missing, since the trace is damaged or gone, for: {some(unread)}."))
