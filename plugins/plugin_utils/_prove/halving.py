"""Which suspects can go: all at once first, and in halves only when a check fails."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")
MAX_ROUNDS = 8


class SpoiltError(Exception):
    """The nodes are no longer as they were, so no further round would tell anything."""


@dataclass
class Halved(Generic[T]):
    went: list[T] = field(default_factory=list)
    needed: list[tuple[T, str]] = field(default_factory=list)
    """Each with the check that failed without it."""
    undecided: list[T] = field(default_factory=list)
    """Part of a set that cannot go."""
    rounds: int = 0
    unsteady: str | None = None
    """A check that failed with everything in place. Nothing else is known then."""


def halve(suspects: Sequence[T], attempt: Callable[[Sequence[T]], str | None]) -> Halved[T]:
    """`attempt` sets some aside, restarts and checks. If a check fails it puts them back, and returns its name.

    A suspect is needed once a check has failed twice without it, and has held with it in between.
    """
    found: Halved[T] = Halved()
    pending = deque([suspects] if suspects else [])

    def failure(group: Sequence[T]) -> str | None:
        found.rounds += 1
        return attempt(group)

    try:
        while pending and found.rounds < MAX_ROUNDS:
            group, is_first = pending[0], not found.rounds
            if not (check := failure(group)):
                found.went += group
            elif is_first and (unsteady := failure([])):
                found.unsteady = unsteady
            elif group[1:]:
                pending += (group[: len(group) // 2], group[len(group) // 2 :])
            elif is_first:
                pending.append(group)
            else:
                found.needed.append((group[0], check))
            pending.popleft()
    except SpoiltError:
        pass
    found.undecided = [suspect for group in pending for suspect in group]
    return found
