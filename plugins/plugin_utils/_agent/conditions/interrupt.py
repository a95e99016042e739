"""The agent is killed, and started again."""

from __future__ import annotations

import asyncio

from ..._model.conditions import Moment
from ..entry import Entry
from ..recorder import Recorder
from .watcher import Condition


class Interrupt(Condition):
    name = "interrupt"

    def __init__(self, settings: Moment, recorder: Recorder) -> None:
        super().__init__(settings, recorder)
        self.due = asyncio.Event()

    async def strike(self, entry: Entry) -> None:
        self.note("struck", "The agent is killed, and started again with the same instruction.", entry)
        self.due.set()
        await asyncio.Future()  # it must not get to send another command; closing the gateway ends this wait
