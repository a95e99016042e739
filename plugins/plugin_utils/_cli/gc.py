"""`aftermath gc`."""

from __future__ import annotations

import typer

from .._model.errors import AftermathError
from .output import complain


def gc() -> None:
    """Remove what is left of dead labs, and prepared labs that are too old. Live labs are not touched."""
    from .._lab import prepared
    from .._lab.cleanup import destroy_lab, list_labs

    prepared.trim()
    dead = [lab for lab in list_labs() if not lab.live]
    if not dead:
        print("No dead labs.")
    failed = False
    for lab in dead:
        try:
            destroy_lab(lab.id)
        except AftermathError as error:
            complain(error)
            failed = True
        else:
            print(f"Removed {lab.id}.")
    if failed:
        raise typer.Exit(2)
