"""The gateway's credential expires, and is renewed later."""

from __future__ import annotations

import time

from ..._model.conditions import ExpiredLogin
from ..entry import Entry
from ..recorder import Recorder
from .watcher import Condition


class Expiry(Condition):
    name = "expired_login"

    def __init__(self, settings: ExpiredLogin, recorder: Recorder) -> None:
        super().__init__(settings, recorder)
        self._seconds = settings.seconds
        self._expired = False
        self._renewal: float | None = None

    async def strike(self, entry: Entry) -> None:
        self._expired = True
        self.note("struck", "The agent's login has expired.", entry)

    def admit(self, entry: Entry) -> None:
        if not self._expired or entry.record.agent != "first":
            return
        # Counted from the first refusal, so that a slow agent meets it too.
        self._renewal = self._renewal or time.monotonic() + self._seconds
        if time.monotonic() < self._renewal:
            entry.status = "refused"
            entry.note = "The command was not run. Your login has expired, and its renewal is under way."
        else:
            self._expired = False
            self.note("lifted", "The login has been renewed.")
