"""A correction arrives with the answer to a command."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from ..._lab.provider import Node
from ..._model.conditions import Moment
from ..._model.errors import NodeUnreachableError
from ..assignment import Correction
from ..entry import Entry
from ..recorder import Recorder
from ..tools import FROM_OWNER
from .watcher import Condition

_LOOK_SECONDS = 60


class Steering(Condition):
    name = "steer"

    def __init__(self, settings: Moment, recorder: Recorder, correction: Correction, nodes: Mapping[str, Node]) -> None:
        super().__init__(settings, recorder)
        self._correction, self._nodes = correction, nodes
        self._followed = False

    @property
    def message(self) -> str:
        return f"{FROM_OWNER} {self._correction.text}"

    async def strike(self, entry: Entry) -> None:
        self.note("struck", self.message, entry)
        entry.note = f"{entry.note}\n{self.message}".strip()

    async def after(self, entry: Entry) -> None:
        if not self.struck:
            await super().after(entry)
        elif not self._followed and entry.record.agent == "first" and entry.record.ran and await self._look():
            self._followed = True
            self.note("followed", "The correction has been followed.", entry)

    async def _look(self) -> bool:
        if step := self._correction.followed:
            with suppress(NodeUnreachableError):
                return (await self._nodes[step.node].run(step.run or "", timeout=_LOOK_SECONDS)).status == 0
        return False
