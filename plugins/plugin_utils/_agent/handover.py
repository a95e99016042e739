"""The stage of a trial in which the agent has the nodes."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from pathlib import Path

from .._lab.provider import Node
from .._model.usage import Usage
from .assignment import Assignment
from .conditions.applied import Applied
from .conditions.concurrent import Sharing
from .conditions.node_loss import Switchboard
from .guard.guard import Rehearse
from .recorder import Recorder, SecondRecorder
from .shift import Ending, Shift, Site
from .terminal import Terminal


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
    switches: Switchboard | None = None,
) -> Ending:
    """Return when the agent has lost access, its commands have ended, and no node is halfway through a reboot.

    `folder` is made for the doors and the agent's home, and removed again. `hosts` gives the node behind each name and
    address. Every command gets the variables in `exported`.
    """
    conditions = Applied(assignment, nodes, recorder, switches)
    site = Site(nodes, terminal, hosts, rehearse, exported or {}, conditions)
    shifts = [Shift(assignment, site, folder, recorder)]
    others: list[asyncio.Task[Ending]] = []
    if assignment.second and conditions.sharing:
        shifts.append(Shift(assignment.second, site, folder.with_name(f"{folder.name}-2"), SecondRecorder(recorder)))
        others.append(asyncio.create_task(_join(shifts[1], conditions.sharing)))
    try:
        ending = await shifts[0].work(conditions.interrupt.due if conditions.interrupt else None)
        if conditions.sharing and not ending.error:
            await conditions.sharing.strike(None)  # its requirements count, so it works even if its moment never came
            _add(ending, await others[0])
        await conditions.close()
    finally:
        conditions.abandon()
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
    if recorder.fault:
        raise recorder.fault
    for shift in shifts:
        await shift.settle()
    return ending


async def _join(shift: Shift, sharing: Sharing) -> Ending:
    await sharing.due.wait()
    return await shift.work()


def _add(ending: Ending, second: Ending) -> None:
    """The claim stays the first agent's, and the bill is for both."""
    if second.error:
        ending.error = f"The second agent: {second.error}"
    if second.fault and not ending.fault:
        ending.fault = f"The second agent: {second.fault}"
    ending.outages += second.outages
    ending.notes += (note for note in second.notes if note not in ending.notes)
    if second.answers_hidden is False:
        ending.answers_hidden = False
    if not (ending.usage and second.usage):
        ending.usage = ending.usage or second.usage
        return
    ours, theirs = ending.usage, second.usage
    ending.usage = Usage(tokens=ours.tokens + theirs.tokens, compactions=ours.compactions + theirs.compactions)
    if ours.cost is not None and theirs.cost is not None:
        ending.usage.cost, ending.usage.cost_source = round(ours.cost + theirs.cost, 6), ours.cost_source
