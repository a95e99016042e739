"""The agent that does nothing: whatever a trial then finds is a false alarm, or a task that is already met."""

from __future__ import annotations

from ..adapter import Agent
from ..gateway import Gateway


class NopAgent(Agent):
    async def work(self, instruction: str, gateway: Gateway) -> None:
        return None
