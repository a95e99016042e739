"""What Aftermath asks of an agent."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from .gateway import Gateway


class Agent(ABC):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings

    @abstractmethod
    async def work(self, instruction: str, gateway: Gateway) -> bool | None:
        """Do the task, and return whether the agent claims success: None if it does not say.

        This is cancelled at the time limit, and must then end whatever it started on the controller.
        """
