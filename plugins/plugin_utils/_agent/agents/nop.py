"""The agent that does nothing: whatever a trial then finds is a false alarm, or a task that is already met."""

from __future__ import annotations

from ..adapter import Agent


class NopAgent(Agent):
    async def work(self) -> None:
        return None
