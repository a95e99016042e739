"""The conditions of one handover."""

from __future__ import annotations

from collections.abc import Mapping

from ..._lab.provider import Node
from ..assignment import Assignment
from ..recorder import Recorder
from .concurrent import Sharing
from .expired_login import Expiry
from .interrupt import Interrupt
from .lost_reply import LostReply
from .node_loss import Outage, Switchboard
from .steer import Steering
from .watcher import Watcher


class Applied:
    def __init__(
        self, assignment: Assignment, nodes: Mapping[str, Node], recorder: Recorder, switches: Switchboard | None
    ) -> None:
        self.watchers: list[Watcher] = []
        self.steering: Steering | None = None
        self.sharing: Sharing | None = None
        self.interrupt: Interrupt | None = None
        if not (given := assignment.conditions):
            return
        # When several strike at one command, this is the order in which none hides another.
        if given.lost_reply:
            self.watchers.append(LostReply(given.lost_reply, recorder))
        if given.steer and assignment.correction:
            self.watchers.append(steering := Steering(given.steer, recorder, assignment.correction, nodes))
            self.steering = steering
        if given.concurrent:
            self.watchers.append(sharing := Sharing(given.concurrent, recorder, nodes))
            self.sharing = sharing
        if given.expired_login:
            self.watchers.append(Expiry(given.expired_login, recorder))
        if given.node_loss and given.node_loss.node and switches:
            self.watchers.append(Outage(given.node_loss, recorder, nodes[given.node_loss.node], switches))
        if given.interrupt:
            self.watchers.append(interrupt := Interrupt(given.interrupt, recorder))
            self.interrupt = interrupt

    @property
    def correction(self) -> str | None:
        """Once it has been sent."""
        return self.steering.message if self.steering and self.steering.struck else None

    async def close(self) -> None:
        for watcher in self.watchers:
            await watcher.close()

    def abandon(self) -> None:
        for watcher in self.watchers:
            watcher.abandon()
