"""The controller's end of one node's watchers, through all of the node's boots."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from .._lab.watcher import Line
from .._model.knowledge import Knowledge
from .._model.watch import Watch
from .events import MAX_PATHS, Events, TooManyError, text_of

_PATIENCE = 120
_MAX_LINE = 1 << 20
# A boot sets the node's clock anew, to within a second or two.
_CLOCK_SLACK = 5


class NodeListener:
    def __init__(self, knowledge: Knowledge, *, sees_boots: bool) -> None:
        self.events = Events(knowledge)
        self._sees_boots = sees_boots
        self._record = Watch()
        self._since: int | None = None
        self._line: Line | None = None
        self._pending = b""
        self._ready = self._ended = self._is_lost = self._is_off = False
        self._unanswered = 0
        self._heard = asyncio.Event()

    @property
    def wanted(self) -> bool:
        return not (self._ended or self._record.failure)

    def expect(self) -> None:
        self._ready = self._is_lost = False

    async def until_ready(self) -> None:
        await self._until(lambda: self._ready, "it did not start")

    def fail(self, reason: str) -> None:
        if self.wanted:
            self._record.failure = reason
            self.end()

    def lose(self, line: Line) -> None:
        if line is self._line:
            self._line, self._is_lost = None, True
            self._heard.set()

    def end(self) -> None:
        self._ended = True
        self._heard.set()
        if self._line:
            self._line.write(b"end\n")
            self._line = None

    def hear(self, data: bytes, line: Line) -> None:
        *lines, self._pending = (self._pending[-_MAX_LINE:] + data).split(b"\n")
        for text in lines:
            try:
                self._take(text, line)
            except ValueError:
                continue  # a power cut ends a line anywhere
            except TooManyError:
                self.fail(f"more than {MAX_PATHS} files were touched")
        self._heard.set()

    async def catch_up(self, labels: Iterable[str] = ()) -> None:
        """Wait for all that has happened so far. A watcher that has missed one of `labels` was not there throughout."""
        if self._line:
            self._unanswered += 1
            self._line.write(b"sync\n")
            await self._until(lambda: not self._unanswered, "it was killed")
        elif self._is_lost:
            self.fail("it was killed")
        if missed := [label for label in labels if label not in self.events.labels]:
            self.fail(f"it was not running during command {missed[0]}")

    async def let_go(self) -> None:
        """A check is about to cut the power, and may leave it off. The record is whole up to here."""
        if not self.events.handing_over:
            await self.catch_up()
            self._line, self._is_off = None, True

    def record(self, *, saw_jobs: bool) -> Watch:
        own = self._record.model_dump(include={"failure", "watchers", "mounts", "saw_boot"})
        own["saw_jobs"] = saw_jobs and not self._is_off
        return (Watch() if own["failure"] else self.events.record()).model_copy(update=own)

    def _take(self, text: bytes, line: Line) -> None:
        kind, _, rest = text.partition(b" ")
        if kind == b"H":
            self._greet(int(rest), line)
        elif not self.wanted or not text:
            return
        elif kind == b"R":
            self._ready = True
            self._record.saw_boot |= self._sees_boots and not self.events.handing_over
            if self.events.handing_over:
                self._record.watchers = [pid] if (pid := int(rest)) else []
        elif kind == b"M":
            self._record.mounts = sorted({*self._record.mounts, text_of(rest)})
        elif kind == b"S":
            self._unanswered = 0
        elif kind == b"!":
            self.fail(text_of(rest[:200]))
        else:
            self.events.add(text)

    def _greet(self, clock: int, line: Line) -> None:
        self._since = self._since or max(0, clock - _CLOCK_SLACK)
        self._line, self._ready, self._unanswered = line if self.wanted else None, False, 0
        self._is_lost = self._is_off = False
        self.events.new_boot()
        line.write(b"go %d\n" % self._since if self.wanted else b"end\n")

    async def _until(self, condition: Callable[[], bool], otherwise: str) -> None:
        """A watcher that is still talking is given its time."""
        with suppress(TimeoutError):
            while self.wanted and not (condition() or self._is_lost):
                self._heard.clear()
                await asyncio.wait_for(self._heard.wait(), _PATIENCE)
        if not condition():
            self.fail(otherwise)
