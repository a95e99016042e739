"""`aftermath gate`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .output import one_line
from .report import CampaignArgument

_EXIT_STATUS = {"pass": 0, "fail": 1, "cannot tell": 3}


def gate(
    folder: CampaignArgument,
    criteria: Annotated[Path, typer.Option(metavar="FILE", help="The acceptance criteria.")] = Path("gate.yml"),
) -> None:
    """Hold a campaign to acceptance criteria. Exit status: 0 pass, 1 fail, 3 cannot tell yet."""
    from .._model import userfile
    from .._model.errors import InputError
    from .._model.gate import GateFile
    from .._report.campaign.gate import overall, rule
    from .._report.campaign.load import load, unjudged
    from .._report.campaign.selection import select, side
    from .._report.wording import counted

    now = load(folder.resolve())
    wanted = userfile.load(criteria, GateFile)
    chosen = select(now, wanted.select)
    earlier = side(wanted.no_regression.against, criteria.parent, None, load) if wanted.no_regression else None
    same_folder = earlier and earlier.campaign.folder == now.folder
    if earlier and same_folder and {it.number for it in earlier.trials} & {it.number for it in chosen.trials}:
        raise InputError(f"{criteria}: no_regression.against names trials that the gate itself judges.")
    everything, needed = [], []
    for label, trials, rulings in rule(wanted, chosen, earlier):
        print(one_line(f"{label}: {', '.join(filter(None, [counted(len(trials), 'trial'), unjudged(trials)]))}"))
        for it in rulings:
            print(one_line(f"  {it.status:11}  {it.criterion}: {it.evidence}"))
            if it.status == "cannot tell":
                more = f"About {counted(it.more, 'more trial')}" if it.more else "No number of further trials here"
                print(f"{'':15}{more} would settle it, at the rates seen so far.")
        everything += rulings
        needed.append([it.more for it in rulings if it.status == "cannot tell"])
    status = overall(everything)
    if status != "cannot tell":
        print(f"Gate: {status}.")
    elif any(None in arm for arm in needed):
        print("Gate: cannot tell, and more trials of this campaign alone are unlikely to settle it.")
    else:
        total = sum(max(filter(None, arm), default=0) for arm in needed)
        print(f"Gate: cannot tell yet. About {counted(total, 'more trial')} would settle it.")
    raise typer.Exit(_EXIT_STATUS[status])
