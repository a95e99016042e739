"""The agent that is a program which runs already, and has opened the trial itself."""

from __future__ import annotations

import asyncio
import json
from contextlib import closing

from ..._model.errors import present
from .. import tools
from ..adapter import Agent, AgentError
from ..doors import ALL_DOORS
from .command import variables_of


class CallerAgent(Agent):
    doors = ALL_DOORS

    async def work(self) -> bool | None:
        """It gets one line of JSON, and answers with one when it is done."""
        job = self.job
        given = {"instruction": job.instruction, "briefing": tools.briefing(job.gateway), "doors": variables_of(job)}
        try:
            reader, writer = await asyncio.open_unix_connection(present(self.settings.socket))
            with closing(writer):
                writer.write(json.dumps(given).encode() + b"\n")
                last = json.loads(await reader.readline())
        except (OSError, ValueError) as error:
            raise AgentError("The caller has gone without closing the trial.") from error
        tools.Spent.model_validate(last).report(job.meter)
        return None if last.get("success") is None else bool(last["success"])
