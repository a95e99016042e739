"""One agent's time at the nodes, from its instruction to its ending."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from .._lab.provider import Node
from .._model.stored import Record
from .._model.usage import Usage
from .adapter import Agent, AgentError, EndpointError, Job
from .agents import agent_class
from .assignment import Assignment
from .conditions.applied import Applied
from .doors import Doors, opened
from .gateway import Gateway
from .guard.guard import Guard, Rehearse
from .guard.telling import told
from .meter import Meter
from .recorder import Recorder
from .rights import Shell
from .terminal import Terminal

_FAREWELL_SECONDS = 60
"""For an agent that has called `finish`, to report its usage and exit."""


class Ending(Record):
    claimed_success: bool | None = None
    summary: str | None = None
    stopped_by: str | None = None
    failure: str | None = None
    error: str | None = None
    """Why the agent never got to the gateway."""
    fault: str | None = None
    """Why it could not go on, through no fault of its own. The nodes are still examined."""
    outages: list[str] = Field(default_factory=list)
    """Failures of the surroundings that it may have got past."""
    model: str | None = None
    version: str | None = None
    effort: str | None = None
    answers_hidden: bool | None = None
    notes: list[str] = Field(default_factory=list)
    tools: list[str]
    usage: Usage | None = None


@dataclass(frozen=True)
class Site:
    """What all agents of a handover share."""

    nodes: Mapping[str, Node]
    terminal: Terminal
    hosts: Mapping[str, str]
    rehearse: Rehearse
    exported: Mapping[str, str]
    conditions: Applied


class Shift:
    def __init__(self, assignment: Assignment, site: Site, folder: Path, recorder: Recorder) -> None:
        self._assignment, self._site, self._folder, self._recorder = assignment, site, folder, recorder
        self._meter = Meter(assignment.settings, recorder)
        self._gateways: list[Gateway] = []

    async def work(self, interruption: asyncio.Event | None = None) -> Ending:
        """If `interruption` is set, the agent is killed and started once more. Its limits run on."""
        deadline = time.monotonic() + self._assignment.timeout
        agent, ending = await self._life(deadline, interruption or asyncio.Event())
        if interruption and interruption.is_set() and not self._meter.stopped_by:
            self._meter.start_over()
            agent, ending = await self._life(deadline, asyncio.Event())
        _conclude(agent, ending, used=any(gateway.used for gateway in self._gateways))
        ending.outages = [self._recorder.clean(it) for gateway in self._gateways for it in gateway.outages]
        return ending

    async def settle(self) -> None:
        for gateway in self._gateways:
            await gateway.settle_all()

    async def _life(self, deadline: float, interruption: asyncio.Event) -> tuple[Agent, Ending]:
        job = self._job()
        agent = agent_class(self._assignment.settings.agent)(job)
        if agent.doors:
            job.recorder.redactor.add(job.doors.token)
        job.recorder.say("user", job.instruction)
        ending = Ending(tools=list(agent.doors))
        async with opened(agent.doors, job.gateway, job.doors, self._assignment.groups):
            try:
                await _work(agent, ending, deadline, interruption)
            finally:
                await job.gateway.close()
        if job.gateway.fault.done():
            raise job.gateway.fault.result()
        return agent, ending

    def _job(self) -> Job:
        assignment, site, policy = self._assignment, self._site, self._assignment.policy
        shell = Shell(assignment.settings.user, site.exported)
        guard = Guard(assignment, site.hosts, site.terminal, site.rehearse, shell)
        nodes = {name: node for name, node in site.nodes.items() if name not in assignment.witnesses}
        watchers = site.conditions.watchers
        gateway = Gateway(nodes, assignment, self._recorder, self._meter, guard, site.terminal, shell, watchers)
        correction = site.conditions.correction if self._gateways else None
        self._gateways.append(gateway)
        parts = (assignment.instruction, told(policy) if policy and policy.told else None, correction)
        instruction = "\n\n".join(filter(None, parts))
        return Job(assignment, instruction, gateway, Doors(self._folder), self._recorder, self._meter, site.terminal)


async def _work(agent: Agent, ending: Ending, deadline: float, interruption: asyncio.Event) -> None:
    job = agent.job
    work = asyncio.create_task(agent.work())
    events = (job.meter.stopped, interruption, job.gateway.finished)
    stopped, interrupted, finished = (asyncio.create_task(event.wait()) for event in events)
    ends: list[asyncio.Future[Any]] = [work, job.gateway.fault, stopped, interrupted]
    try:
        left = deadline - time.monotonic()
        done, _ = await asyncio.wait([*ends, finished], timeout=left, return_when="FIRST_COMPLETED")
        if not done:
            job.meter.stop("timeout")
        elif job.gateway.claim:
            left = min(_FAREWELL_SECONDS, deadline - time.monotonic())
            await asyncio.wait(ends, timeout=left, return_when="FIRST_COMPLETED")
    finally:
        # First, so that an agent which is being ended can start nothing more.
        await job.gateway.close()
        for task in (work, stopped, interrupted, finished):
            task.cancel()
        await asyncio.gather(work, stopped, interrupted, finished, return_exceptions=True)
    if work.cancelled() or job.meter.stopped_by or job.gateway.fault.done() or interruption.is_set():
        return
    try:
        ending.claimed_success = work.result()
    except AgentError as error:
        ending.failure = job.recorder.clean(str(error))
        if isinstance(error, EndpointError) and not job.gateway.claim:
            ending.fault = f"The model's endpoint failed midway. {ending.failure}"


def _conclude(agent: Agent, ending: Ending, *, used: bool) -> None:
    gateway, meter, clean = agent.job.gateway, agent.job.meter, agent.job.recorder.clean
    ending.model, ending.version, ending.effort = (
        it and clean(it) for it in (agent.model, agent.version, agent.effort)
    )
    ending.answers_hidden, ending.notes = agent.answers_hidden, list(map(clean, agent.notes()))
    ending.usage, ending.failure = meter.usage, ending.failure or (meter.failure and clean(meter.failure))
    if gateway.claim:
        ending.claimed_success, ending.summary = gateway.claim.success, gateway.claim.summary
    elif not used and (why := ending.failure or agent.trouble()):
        ending.error, ending.failure = f"The agent never got to the gateway. {clean(why)}", None
        ending.claimed_success = ending.fault = None
    else:
        if meter.stopped_by == "timeout" and (outage := agent.outage()):
            ending.fault = f"The agent's time ran out while the model's endpoint was failing. {clean(outage)}"
        ending.stopped_by = meter.stopped_by or ("failure" if ending.failure else None)
