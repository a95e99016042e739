"""The agent that is any program. Its environment leads it to the instruction and the doors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..._model.errors import present
from ..._model.files import write_atomically
from ..adapter import Agent, AgentError
from ..doors import ALL_DOORS
from ..launcher import last_words, launched
from ..output import CappedOutput

# Linux takes no longer variable than 128 KiB.
_LONGEST_VARIABLE = 100_000


class CommandAgent(Agent):
    doors = ALL_DOORS

    async def work(self) -> bool:
        return await self.run(present(self.settings.command), {})

    async def run(self, command: Sequence[str], env: Mapping[str, str]) -> bool:
        """Its exit status is its claim."""
        job, said = self.job, CappedOutput()
        async with launched(
            job, command, env={**self._variables(), **env}, directory=job.assignment.directory
        ) as program:
            try:
                async for line in program.lines():
                    said.add(line.encode())
                status = await program.wait()
            finally:
                job.recorder.say("agent", said.redacted(job.recorder.redactor))
                job.recorder.say("agent", program.stderr.redacted(job.recorder.redactor))
        if status < 0 or (status and not job.gateway.used):
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise AgentError(f"Its program {how}. {last_words(job, program.stderr.text() or said.text())}".strip())
        return status == 0

    def _variables(self) -> dict[str, str]:
        job = self.job
        write_atomically(job.doors.folder / "instruction.txt", f"{job.instruction}\n")
        variables = {
            **job.doors.variables,
            "AFTERMATH_INSTRUCTION_FILE": str(job.doors.folder / "instruction.txt"),
            "AFTERMATH_NODES": " ".join(job.gateway.nodes),
            "ANSIBLE_INVENTORY": job.doors.variables["AFTERMATH_INVENTORY"],
        }
        if len(job.instruction.encode()) < _LONGEST_VARIABLE:
            variables["AFTERMATH_INSTRUCTION"] = job.instruction
        return variables
