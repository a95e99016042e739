"""When a lab ends: with its owner, with its lease, or when told to."""

from __future__ import annotations

import asyncio
import math
import time
from contextlib import suppress

from .._model.errors import InputError
from .owner import Owner

_POLL_SECONDS = 0.25


class Lifetime:
    def __init__(self, owner: Owner | None, lease: float) -> None:
        self.owner = owner
        self.expires: float | None = None
        self._ended = asyncio.Event()
        if owner is None:
            self.keep(lease)

    def keep(self, lease: float) -> float:
        if not 0 < lease < math.inf:
            raise InputError(f"A lease is a positive number of seconds, not {lease}.")
        self.owner, self.expires = None, time.time() + lease
        return self.expires

    def end(self) -> None:
        self._ended.set()

    async def wait(self) -> None:
        """Polls the wall clock, so that a lease also runs while the controller is suspended."""
        while not self._is_over():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _POLL_SECONDS)

    def _is_over(self) -> bool:
        if self._ended.is_set():
            return True
        return not self.owner.is_running() if self.owner else time.time() >= (self.expires or 0)
