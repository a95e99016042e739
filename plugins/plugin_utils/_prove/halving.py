"""Which suspects can go: all at once first, and in halves only when a check fails."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T", bound=Hashable)
MAX_ROUNDS = 8


class SpoiltError(Exception):
    """The nodes are no longer as they were, so no further round would tell anything."""


class NoReturnError(SpoiltError):
    """A node did not come back without the suspects, so some of them may be needed."""


class UnsteadyError(Exception):
    """The check that is named failed and then held, with nothing changed. All is back in place."""


@dataclass
class Halved(Generic[T]):
    went: list[T] = field(default_factory=list)
    needed: list[tuple[T, str]] = field(default_factory=list)
    """Each with the check that failed without it."""
    undecided: list[T] = field(default_factory=list)
    """Part of a set that cannot go."""
    rounds: int = 0
    unsteady: str | None = None
    """A check that failed with everything in place, or kept changing its answer. Nothing else is known then."""
    spoilt: str | None = None
    """Why the rounds ended early."""


class _Failure(NamedTuple):
    without: frozenset[Hashable]
    check: str
    round: int


def halve(suspects: Sequence[T], attempt: Callable[[Sequence[T]], str | None]) -> Halved[T]:
    """`attempt` sets some aside, restarts and checks. If a check fails it puts them back, and returns its name.

    A suspect is needed once two failures have no other explanation, and the checks have held with it since the first.
    So neither one stray failure nor a check that fails from some moment on makes anything needed.
    """
    found: Halved[T] = Halved()
    pending = deque([suspects] if suspects else [])
    failures: list[_Failure] = []
    last_held, has_wavered = 0, False
    try:
        while pending:
            group = pending[0]
            own = [it for it in failures if it.without.difference(found.went) == {*group}]
            is_vouched_for = bool(own) and own[0].round < last_held
            if own and last_held and group[1:]:
                pending.popleft()
                pending += (group[: len(group) // 2], group[len(group) // 2 :])
            elif own[1:] and is_vouched_for:
                found.needed.append((pending.popleft()[0], own[-1].check))
            elif found.rounds == MAX_ROUNDS:
                found.undecided += pending.popleft()
            else:
                found.rounds += 1
                taken = [] if own and not is_vouched_for else group
                try:
                    check = attempt(taken)
                except UnsteadyError as error:
                    if has_wavered:
                        return Halved(rounds=found.rounds, unsteady=str(error))
                    has_wavered = True
                    continue
                if not check:
                    last_held = found.rounds
                    found.went += pending.popleft() if taken else ()
                elif not taken:
                    return Halved(rounds=found.rounds, unsteady=check)
                else:
                    failures.append(_Failure(frozenset(group), check, found.rounds))
                    pending.rotate(-1)
    except SpoiltError as error:
        found.spoilt = str(error)
        if failures or isinstance(error, NoReturnError):
            found.undecided += (suspect for group in pending for suspect in group)
    return found
