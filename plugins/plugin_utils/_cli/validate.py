"""`aftermath validate`."""

from __future__ import annotations

import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .._model.errors import InputError
from .output import one_line, print_table
from .tasks import Category, Component, chosen

if TYPE_CHECKING:
    from .._campaign.validation import Proof


def validate(
    tasks: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]...", help="Names or folders. Default: the catalogue.")
    ] = None,
    category: Category = None,
    component: Component = None,
    image: Annotated[str | None, typer.Option(metavar="NAME", help="As aftermath_image.")] = None,
    router: Annotated[str | None, typer.Option(metavar="NAME", help="As aftermath_router.")] = None,
    provider: Annotated[str | None, typer.Option(metavar="NAME", help="As aftermath_provider.")] = None,
    parallel: Annotated[int | None, typer.Option(metavar="N", min=1, max=256, help="Trials at a time.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the runs. Given again, it keeps those that still prove.")
    ] = None,
) -> None:
    """Prove that nop fails a task, its reference is clean, and its careless solution trips what it declares.

    The status is 1 if a task is not proved.
    """
    from .._campaign.validation import Validation
    from .._trial.folder import choose

    names = list(chosen(tasks, category, component))
    if not names:
        raise InputError("No task fits those filters.")
    settings = {"images": image, "routers": router, "providers": provider, "parallel": parallel}
    validation = Validation(names, settings, partial(print, file=sys.stderr, flush=True))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        validation.run(out or choose(None, Path.cwd(), "validate"))
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    _show(validation.proofs)
    raise typer.Exit(0 if all(proof.holds for proof in validation.proofs) else 1)


def _show(proofs: list[Proof]) -> None:
    from .._campaign.proof import ARMS

    def word(proof: Proof, arm: str) -> str:
        return "not run" if arm not in proof.flaws else "FAILED" if proof.flaws[arm] else "ok"

    print_table([("TASK", *map(str.upper, ARMS)), *((it.task.name, *(word(it, arm) for arm in ARMS)) for it in proofs)])
    for proof in proofs:
        if proof.refusal:
            print(f"\n{one_line(proof.task.name)}: {one_line(proof.refusal)}")
        for arm, flaw in proof.flaws.items():
            if flaw:
                print(f"\n{one_line(proof.task.name)}, {arm}: {one_line(flaw)}")
                print(f"  {one_line(str(proof.runs[arm] / 'report.html'))}")
    print(f"\nProved: {sum(proof.holds for proof in proofs)} of {len(proofs)}.")
