"""Failures beyond the lab that no node can have caused: of a mirror, a listed server or the company proxy."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .urls import Url

STALL_SECONDS = 10.0
"""A client may give up on a silent server long before the proxy does."""
MOST_BY_HAND = 100
"""Requests without a package manager, after which a rate limit is the node's own doing."""
_MOST_KEPT = 1000


@dataclass(frozen=True, eq=False)
class Asking:
    """A request to something that the user provides."""

    node: str
    url: str
    source: str
    """Who should answer, in words: `The mirror host`."""
    by_package_manager: bool = False

    @property
    def need(self) -> tuple[str, str]:
        return self.node, self.url


@dataclass
class _Failure:
    asking: Asking
    what: str
    is_real: asyncio.Future[bool] | None


class Outages:
    """A failure counts until the same node gets an answer for the same URL."""

    def __init__(self) -> None:
        self.known_good: dict[str, Url] = {}
        """By source, something that it has served."""
        self._failures: dict[tuple[str, str], _Failure] = {}
        self._open: dict[Asking, float | None] = {}
        self._controls: dict[str, asyncio.Future[bool]] = {}
        self._by_hand: Counter[str] = Counter()

    def begin(self, asking: Asking) -> None:
        self._open[asking] = None
        self._by_hand[asking.source] += not asking.by_package_manager

    def end(self, asking: Asking) -> None:
        self._open.pop(asking, None)

    @contextmanager
    def awaiting(self, asking: Asking | None) -> Iterator[None]:
        """While it is the server's turn to speak."""
        if asking in self._open:
            self._open[asking] = time.monotonic()
        try:
            yield
        finally:
            if asking in self._open:
                self._open[asking] = None

    def answered(self, asking: Asking) -> None:
        self._failures.pop(asking.need, None)
        self._open = {other: since for other, since in self._open.items() if other.need != asking.need}

    def failed(self, asking: Asking, status: int, what: str, control: Callable[[], Awaitable[bool]] | None) -> None:
        """`control` says whether the source also fails on a request of our own. Some answer 5xx to a made-up URL."""
        if asking not in self._open or len(self._failures) >= _MOST_KEPT:
            return
        if status == 429 and self._by_hand[asking.source] > MOST_BY_HAND:
            return
        is_real = None
        if control and not asking.by_package_manager:
            is_real = self._controls.get(asking.source)
            if not is_real or is_real.done():
                is_real = self._controls[asking.source] = asyncio.ensure_future(control())
        self._failures[asking.need] = _Failure(asking, what, is_real)

    async def take(self) -> list[str]:
        """One sentence for each source that has failed since the last call."""
        failures, self._failures, now = list(self._failures.values()), {}, time.monotonic()
        for asking, since in list(self._open.items()):
            if since is not None and now - since >= STALL_SECONDS:
                failures.append(_Failure(asking, f"no answer for {now - since:.0f} s", None))
                self.end(asking)
        real = [it for it in failures if not it.is_real or await it.is_real]
        first = {it.asking.source: it for it in reversed(real)}
        return [f"{source} failed on {it.asking.url[:300]}: {it.what}." for source, it in sorted(first.items())]
