"""The agent that runs a solution's commands, in order, whatever each returns."""

from __future__ import annotations

from ..adapter import Agent
from ..gateway import Gateway


class ReplayAgent(Agent):
    async def work(self, instruction: str, gateway: Gateway) -> bool:
        steps = self.settings["steps"]
        for step in steps:
            gateway.check_node(step["node"])
        succeeded = True
        for step in steps:
            command = await gateway.execute(step["node"], step["run"])
            if command.status == "unreachable":
                return False
            succeeded &= command.exit_code == 0 or command.status == "rebooted"
            await gateway.settle(step["node"])  # `reboot` can exit before the node goes down
        return succeeded
