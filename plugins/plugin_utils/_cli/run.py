"""`aftermath run`."""

from __future__ import annotations

import signal
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .._model.errors import InputError


def run(
    file: Annotated[Path, typer.Argument(metavar="CAMPAIGN", help="A campaign's file.", show_default=False)],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder for its trials.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the trials, and run none.")] = False,
) -> None:
    """Run a campaign, or resume it. The status is 1 if trials are left."""
    from .._campaign.campaign import Campaign

    campaign = Campaign(file, partial(print, flush=True))
    if dry_run:
        return campaign.list_trials(out)
    if not out:
        raise InputError("Say where the trials go, with --out DIR.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        raise typer.Exit(0 if campaign.run(out) else 1)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
