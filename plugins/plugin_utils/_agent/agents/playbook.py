"""The agent that is an Ansible playbook, run through the SSH door."""

from __future__ import annotations

import sys

from .command import CommandAgent

_SETTINGS = {
    "ANSIBLE_NOCOLOR": "true",
    "ANSIBLE_NOCOWS": "true",
    "ANSIBLE_INVENTORY_ENABLED": "yaml",
    "ANSIBLE_CACHE_PLUGIN": "memory",
    "ANSIBLE_RETRY_FILES_ENABLED": "false",
    "ANSIBLE_HOST_PATTERN_MISMATCH": "error",  # a play that matches no node must not pass for done
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONWARNINGS": "ignore",
}


class PlaybookAgent(CommandAgent):
    doors = ("ssh",)

    async def work(self) -> bool:
        from ansible.release import __version__

        self.version = __version__
        job = self.job
        inventory = job.doors.variables["AFTERMATH_INVENTORY"]
        command = [sys.executable, "-P", "-m", "ansible", "playbook", "-i", inventory, str(job.assignment.playbook)]
        return await self.run([*command, f"--forks={len(job.gateway.nodes)}"], _SETTINGS)
