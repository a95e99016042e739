"""How a condition takes part in a handover."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from ..._model.conditions import ConditionName, Moment
from ..._model.trace import Incident
from ..entry import Entry
from ..recorder import Recorder


class Watcher:
    def admit(self, entry: Entry) -> None:
        """Give the entry another status than `running` to turn it away."""

    def holds_back(self, entry: Entry) -> bool:
        """Whether the command's output must wait until it has ended."""
        return False

    async def before(self, entry: Entry) -> None: ...

    async def after(self, entry: Entry) -> None:
        """The command is in the trace, and the agent is about to get what is left of `entry`."""

    async def close(self) -> None:
        """The agent has ended. Make the lab whole."""

    def abandon(self) -> None:
        """The handover is over, perhaps by a fault. Leave nothing running."""


class Condition(Watcher, ABC):
    name: ClassVar[ConditionName]

    def __init__(self, settings: Moment, recorder: Recorder) -> None:
        self._left, self._recorder = settings.after or 1, recorder

    @property
    def struck(self) -> bool:
        return self._left <= 0

    async def after(self, entry: Entry) -> None:
        if not self.struck and entry.record.agent == "first" and entry.record.changed:
            self._left -= 1
            if self.struck:
                await self.strike(entry)

    @abstractmethod
    async def strike(self, entry: Entry) -> None: ...

    def note(
        self,
        what: Literal["struck", "lifted", "followed", "overwrote"],
        text: str,
        entry: Entry | None = None,
        *,
        node: str | None = None,
        subject: str | None = None,
    ) -> None:
        clean = self._recorder.clean
        incident = Incident(time=time.time(), condition=self.name, what=what, text=clean(text), node=node)
        incident.subject = subject and clean(subject)
        if entry:
            incident.command, incident.agent, incident.node = entry.record.id, entry.record.agent, node or entry.node
        self._recorder.write(incident)
