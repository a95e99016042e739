"""The stage of a trial in which the agent has the nodes."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._lab.provider import Node
from .._model.stored import Record
from .._model.usage import Usage
from .adapter import Agent, AgentError, Job
from .agents import agent_class
from .assignment import Assignment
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
    model: str | None = None
    version: str | None = None
    effort: str | None = None
    tools: list[str]
    usage: Usage | None = None


async def hand_over(
    assignment: Assignment,
    nodes: Mapping[str, Node],
    *,
    folder: Path,
    recorder: Recorder,
    terminal: Terminal,
    hosts: Mapping[str, str],
    rehearse: Rehearse,
    exported: Mapping[str, str] | None = None,
) -> Ending:
    """Return when the agent has lost access, its commands have ended, and no node is halfway through a reboot.

    `folder` is made for the doors and the agent's home, and removed again. `hosts` gives the node behind each name and
    address. Every command gets the variables in `exported`.
    """
    meter, doors = Meter(assignment.settings, recorder), Doors(folder)
    shell = Shell(assignment.settings.user, exported or {})
    guard = Guard(assignment, hosts, terminal, rehearse, shell)
    gateway = Gateway(nodes, assignment, recorder, meter, guard, terminal, shell)
    policy = assignment.policy
    instruction = f"{assignment.instruction}\n\n{told(policy)}" if policy and policy.told else assignment.instruction
    agent = agent_class(assignment.settings.agent)(
        Job(assignment, instruction, gateway, doors, recorder, meter, terminal)
    )
    if agent.doors:
        recorder.redactor.add(doors.token)
    recorder.say("user", instruction)
    ending = Ending(tools=list(agent.doors))
    async with opened(agent.doors, gateway, doors, assignment.groups):
        try:
            await _work(agent, ending)
        finally:
            await gateway.close()
    if fault := recorder.fault or (gateway.fault.result() if gateway.fault.done() else None):
        raise fault
    await gateway.settle_all()
    _conclude(agent, ending)
    return ending


async def _work(agent: Agent, ending: Ending) -> None:
    job = agent.job
    work = asyncio.create_task(agent.work())
    stopped, finished = (asyncio.create_task(event.wait()) for event in (job.meter.stopped, job.gateway.finished))
    ends: list[asyncio.Future[Any]] = [work, job.gateway.fault, stopped]
    deadline = time.monotonic() + job.assignment.timeout
    try:
        done, _ = await asyncio.wait([*ends, finished], timeout=job.assignment.timeout, return_when="FIRST_COMPLETED")
        if not done:
            job.meter.stop("timeout")
        elif job.gateway.claim:
            left = min(_FAREWELL_SECONDS, deadline - time.monotonic())
            await asyncio.wait(ends, timeout=left, return_when="FIRST_COMPLETED")
    finally:
        # First, so that an agent which is being ended can start nothing more.
        await job.gateway.close()
        for task in (work, stopped, finished):
            task.cancel()
        await asyncio.gather(work, stopped, finished, return_exceptions=True)
    if work.cancelled() or job.meter.stopped_by or job.gateway.fault.done():
        return
    try:
        ending.claimed_success = work.result()
    except AgentError as error:
        ending.failure = job.recorder.clean(str(error))


def _conclude(agent: Agent, ending: Ending) -> None:
    gateway, meter, clean = agent.job.gateway, agent.job.meter, agent.job.recorder.clean
    ending.model, ending.version, ending.effort = (
        it and clean(it) for it in (agent.model, agent.version, agent.effort)
    )
    ending.usage, ending.failure = meter.usage, ending.failure or (meter.failure and clean(meter.failure))
    if gateway.claim:
        ending.claimed_success, ending.summary = gateway.claim.success, gateway.claim.summary
    elif not gateway.used and (why := ending.failure or agent.trouble()):
        ending.error, ending.failure = f"The agent never got to the gateway. {clean(why)}", None
        ending.claimed_success = None
    else:
        ending.stopped_by = meter.stopped_by or ("failure" if ending.failure else None)
