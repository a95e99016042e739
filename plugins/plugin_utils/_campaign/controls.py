"""Idle runs that show an image to be quiet, before a model is paid to work on it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .._model.paths import collection_root
from .._model.result import Result
from .._model.task import CONTROL_TASK
from .matrix import Cell, slug


class Control(NamedTuple):
    image: str
    provider: str

    @property
    def label(self) -> str:
        return Path(self.image).stem if "/" in self.image else self.image

    @property
    def name(self) -> str:
        return slug(self.label, self.provider, self.image)

    def variables(self, base: Path) -> dict[str, str]:
        """In words that also hold on a worker."""
        path, image = Path(self.image), self.image
        if path.parent == collection_root() / "images":
            image = self.label
        elif path.is_relative_to(base):
            image = f"./{path.relative_to(base)}"
        given = {"task": CONTROL_TASK, "agent": "nop", "image": image, "provider": self.provider}
        return {f"aftermath_{name}": value for name, value in given.items()}


def controls_of(cell: Cell) -> set[Control]:
    """The user's own hosts are no image, and are touched no more than was asked."""
    if not cell.spends_tokens or cell.spec.provider == "inventory":
        return set()
    return {Control(node.image, cell.spec.provider) for node in cell.spec.nodes.values()}


def needed(cells: Iterable[Cell]) -> list[Control]:
    return sorted({control for cell in cells for control in controls_of(cell)})


def noise_in(result: Result) -> str | None:
    """Why the image is not quiet, if it is not."""
    if result.outcome == "clean":
        return None
    reasons = [f"{finding.rule} {finding.subject}" for finding in result.findings if finding.counts]
    reasons += (f"{gap.subject}: {gap.reason}" for gap in result.gaps)
    return result.error or "; ".join(reasons[:3]) or result.outcome
