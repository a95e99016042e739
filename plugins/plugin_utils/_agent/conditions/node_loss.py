"""A node loses its power, or all of its links."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..._lab.provider import Node, Provider
from ..._model.conditions import NodeLoss
from ..._model.errors import NodeUnreachableError
from ..entry import Entry
from ..recorder import Recorder
from .watcher import Condition

_SYNC_SECONDS = 120


@dataclass(frozen=True)
class Switchboard:
    provider: Provider
    networks: Mapping[str, Sequence[str]]
    """By node."""


class Outage(Condition):
    name = "node_loss"

    def __init__(self, settings: NodeLoss, recorder: Recorder, node: Node, switches: Switchboard) -> None:
        super().__init__(settings, recorder)
        self._settings, self._node, self._switches = settings, node, switches
        self._lost = False
        self._cut, self._ended = asyncio.Event(), asyncio.Event()
        self._outage: asyncio.Task[None] | None = None

    def admit(self, entry: Entry) -> None:
        if self._lost and entry.node == self._node.name:
            entry.status, entry.note = "unreachable", f"The command was not run. {entry.node} does not answer."

    async def strike(self, entry: Entry) -> None:
        self._lost = True
        what = "loses its power" if self._settings.how == "power" else "is cut off"
        self.note("struck", f"{self._node.name} {what}.", entry, node=self._node.name)
        # In a task of its own, which an agent that hangs up does not end halfway.
        self._outage = asyncio.create_task(self._last())
        await self._cut.wait()

    async def close(self) -> None:
        self._ended.set()
        if self._outage:
            await self._outage

    def abandon(self) -> None:
        if self._outage:
            self._outage.cancel()

    async def _last(self) -> None:
        try:
            await self._switch(on=False)
        finally:
            self._cut.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), self._settings.seconds)
        await self._switch(on=True)
        self._lost = False
        self.note("lifted", f"{self._node.name} is back.", node=self._node.name)

    async def _switch(self, *, on: bool) -> None:
        provider, name = self._switches.provider, self._node.name
        if self._settings.how == "link":
            for network in self._switches.networks[name]:
                await provider.set_link(name, network, up=on)
            return
        with suppress(NodeUnreachableError):  # a node that does not return is for the judge to report
            if not on:  # files that the cut tears would be held against the agent
                await self._node.run("sync", timeout=_SYNC_SECONDS)
            await provider.set_power(name, on=on)
