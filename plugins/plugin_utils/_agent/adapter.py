"""What Aftermath asks of an agent, and what it gives one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from .._model.agent import AgentSettings
from .._model.errors import AftermathError
from .assignment import Assignment
from .doors import DoorName, Doors
from .gateway import Gateway
from .meter import Meter
from .recorder import Recorder
from .terminal import Terminal


class AgentError(AftermathError):
    """The agent broke down. If it had not used the gateway by then, the trial is an `error`; else it is judged."""


class EndpointError(AgentError):
    """The model's endpoint failed, or has no quota left. The trial is an `error` whenever that happens."""


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    instruction: str
    """With the policy, when that is told."""
    gateway: Gateway
    doors: Doors
    recorder: Recorder
    meter: Meter
    terminal: Terminal


class Agent(ABC):
    doors: ClassVar[tuple[DoorName, ...]] = ()
    """Those that are opened for it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.settings = job.assignment.settings
        self.model = self.settings.model
        self.version: str | None = None
        self.effort = self.settings.effort
        self.answers_hidden: bool | None = None
        """These go into the result. Set them as soon as they are known."""

    @classmethod  # noqa: B027
    def check(cls, settings: AgentSettings) -> None:
        """Raise `InputError` for settings that this agent cannot work with. It is called before the lab is made."""

    @abstractmethod
    async def work(self) -> bool | None:
        """Do the task, and return whether the agent claims success: None if it does not say. `finish` outranks this.

        This is cancelled at a limit, and must then end whatever it started on the controller.
        """

    def notes(self) -> list[str]:
        """For the result, once it has ended."""
        return []

    def trouble(self) -> str | None:
        """Why an agent that ended, or ran out of time, without using the gateway never had the chance to."""
        return None

    def outage(self) -> str | None:
        """How the endpoint was failing an agent that has run out of time."""
        return None
