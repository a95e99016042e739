"""The stage of a trial in which the agent has the nodes."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass

from .adapter import Agent
from .gateway import Gateway


@dataclass(frozen=True)
class Ending:
    claimed_success: bool | None
    stopped_by: str | None
    seconds: float


async def hand_over(agent: Agent, instruction: str, gateway: Gateway, timeout: float) -> Ending:
    """Return when the agent has lost access, its commands have ended, and no node is halfway through a reboot."""
    started = time.monotonic()
    claim, stopped_by = None, None
    try:
        async with asyncio.timeout(timeout) as limit:
            claim = await agent.work(instruction, gateway)
    except TimeoutError:
        if not limit.expired():
            raise
        stopped_by = "timeout"
    finally:
        await gateway.close()
    seconds = time.monotonic() - started
    await gateway.settle_all()
    return Ending(claim, stopped_by, seconds)
