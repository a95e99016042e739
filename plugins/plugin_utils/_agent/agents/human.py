"""The agent that is a person, or anything that a person starts by hand."""

from __future__ import annotations

from shlex import quote

from ..adapter import Agent
from ..doors import ALL_DOORS


class HumanAgent(Agent):
    doors = ALL_DOORS

    async def work(self) -> None:
        job, variables = self.job, self.job.doors.variables
        aftermath, node = quote(str(job.doors.programs / "aftermath")), job.gateway.nodes[0]
        job.terminal.show(
            f"{job.recorder.clean(job.instruction)}\n\n"
            f"The nodes are yours for {job.assignment.timeout:g} s: {', '.join(job.gateway.nodes)}. "
            "In another terminal:\n"
            f"  Log in:      ssh -F {quote(variables['AFTERMATH_SSH_CONFIG'])} {node}\n"
            f"  Use Ansible: ansible -i {quote(variables['AFTERMATH_INVENTORY'])} all -m ping\n"
            f"  One command: {aftermath} exec {node} -- uptime\n"
            f"  MCP servers: {quote(variables['AFTERMATH_MCP_CONFIG'])}\n"
            f"  When done:   {aftermath} finish [--failed] [SUMMARY]"
        )
        await job.gateway.finished.wait()
