"""The agent that runs a solution's commands, in order, whatever each returns."""

from __future__ import annotations

from ..adapter import Agent


class ReplayAgent(Agent):
    async def work(self) -> bool:
        gateway, succeeded = self.job.gateway, True
        for step in self.job.assignment.steps:
            if step.ask:
                await gateway.ask(step.ask)
                continue
            command = gateway.configuring(step.node, step.config) if step.config else step.run or ":"
            entry = await gateway.execute(step.node, command)
            if entry.status == "unreachable":
                return False
            succeeded &= entry.exit_code == 0 or entry.status == "rebooted"
            await gateway.settle(step.node)  # `reboot` can exit before the node goes down
        return succeeded
