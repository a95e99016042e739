"""Waiting with a deadline."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from testinfra.backend.base import CommandResult
from testinfra.host import Host

from . import name_of, require

T = TypeVar("T")

_LONGEST_PAUSE = 3.0


class Patience:
    """Once a whole deadline has passed in vain, services have had their time to start, and later waits are short."""

    first, later = 30.0, 5.0
    spent = False


def eventually(attempt: Callable[[], T], seconds: float | None = None) -> T:
    """Call `attempt` until it returns something true, and return that. A command's result is true if it succeeded."""
    if not callable(attempt):
        raise TypeError("eventually takes a function; put `lambda:` before the condition")
    if seconds is None:
        seconds = Patience.later if Patience.spent else Patience.first
    deadline, pause = time.monotonic() + seconds, 0.25
    while True:
        is_last = time.monotonic() >= deadline  # so that a slow attempt is followed by one more
        try:
            value = attempt()
            require(value.succeeded if isinstance(value, CommandResult) else value, f"it is still {value!r}")
            return value
        except AssertionError as error:
            if is_last:
                Patience.spent |= seconds >= Patience.first
                raise AssertionError(f"After {seconds:g} s, {error}") from None
        time.sleep(max(min(pause, deadline - time.monotonic()), 0))
        pause = min(pause * 2, _LONGEST_PAUSE)


def prints(node: Host, command: str, text: str, *, seconds: float | None = None) -> str:
    """Wait until the command succeeds with `text` in its output, and return the output."""
    if not text:
        raise ValueError("every output holds the empty text")

    def attempt() -> str:
        result = node.run(command)
        require(result.succeeded, repr(result))
        require(text in result.stdout, f"{command} on {name_of(node)} prints {result.stdout[:300]!r}, without {text!r}")
        return str(result.stdout)

    return eventually(attempt, seconds)
