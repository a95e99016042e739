"""Which function reads which program."""

from __future__ import annotations

from collections.abc import Callable

from ..call import Call

Handler = Callable[[Call], str | None]
"""Adds the acts of a call, and returns what it prints if that can be told. A call left without an act is a `run`."""
HANDLERS: dict[str, Handler] = {}


def handles(*tables: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(" ".join(tables).split(), handler))
        return handler

    return register
