"""The agent that is any program. Its environment leads it to the instruction and the doors."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping, Sequence

from ..._model.errors import present
from ..._model.files import write_atomically
from .. import hide
from ..adapter import Agent, AgentError, Job
from ..doors import ALL_DOORS
from ..launcher import last_words, launched
from ..output import CappedOutput
from ..program import started

# Linux takes no longer variable than 128 KiB.
_LONGEST_VARIABLE = 100_000


class CommandAgent(Agent):
    doors = ALL_DOORS

    _in_sight = ""
    """Why the answers are."""

    async def work(self) -> bool:
        assignment, command = self.job.assignment, present(self.settings.command)
        if assignment.starter:
            self.answers_hidden = True
            return await self.run([*assignment.starter, *command], {})
        wrapper = await self._hiding()
        self.answers_hidden = bool(wrapper)
        return await self.run(command, {}, wrapper)

    def notes(self) -> list[str]:
        if not self._in_sight:
            return []
        return [f"The agent's program could have read the task's solutions and checks, since {self._in_sight}."]

    async def _hiding(self) -> list[str]:
        """What must start the program. It is tried first, so that a controller which cannot hide still runs it."""
        assignment = self.job.assignment
        if self.settings.hide_answers is False:
            self._in_sight = "hide_answers is false"
            return []
        own = assignment.directory.resolve()
        hidden = [str(path) for path in assignment.hidden if not own.is_relative_to(path)]
        if len(hidden) < len(assignment.hidden):
            self._in_sight = "its working directory lies among them"
            return []
        paths = json.dumps({"hidden": hidden, "kept": [str(self.job.doors.folder)]})
        wrapper = [sys.executable, "-I", "-S", hide.__file__, paths]
        async with started(wrapper, {}, own) as trying:
            if not await trying.wait():
                return wrapper
        self._in_sight = trying.stderr.text().strip()[-200:] or "the controller allows no private mounts"
        return []

    async def run(self, command: Sequence[str], env: Mapping[str, str], wrapper: Sequence[str] = ()) -> bool:
        """Its exit status is its claim."""
        job, said = self.job, CappedOutput()
        async with launched(
            job, command, env={**variables_of(job), **env}, directory=job.assignment.directory, wrapper=wrapper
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


def variables_of(job: Job) -> dict[str, str]:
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
