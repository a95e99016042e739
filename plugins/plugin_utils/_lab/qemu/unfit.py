"""Templates that do not load, as after a cache was copied badly or from another machine."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..._model.errors import HarnessError, NodeUnreachableError


class UnfitError(HarnessError):
    def __init__(self, template: Path, cause: Exception) -> None:
        super().__init__(f"A node did not start from the template {template}. {cause}")
        self.template = template


@contextmanager
def loading(template: Path) -> Iterator[None]:
    try:
        yield
    except (HarnessError, NodeUnreachableError) as error:
        raise UnfitError(template, error) from error


def discard(template: Path) -> None:
    """Its disk and its name stay, since the forks of another lab may still need them."""
    # In this order, no clone can load the state without the memory.
    for name in ("state", "ram"):
        (template / name).unlink(missing_ok=True)


def first_not_discarded(folder: Path) -> Path:
    """`folder`, or the place of the template that replaces it."""
    places = (folder.with_name(f"{folder.name}-{number}") if number else folder for number in itertools.count())
    return next(place for place in places if not place.exists() or (place / "state").exists())
