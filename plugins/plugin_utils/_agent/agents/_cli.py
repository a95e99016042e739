"""What the agent CLIs have in common: a prompt goes in, JSON events come out, and the only tools are the lab's."""

from __future__ import annotations

import asyncio
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import ClassVar

from ..._model.agent import AgentSettings
from ..._model.errors import HarnessError, InputError
from ..._model.usage import Tokens
from .. import tools
from ..adapter import Agent, AgentError, EndpointError, Job
from ..launcher import home_of, last_words, launched
from ..llm.failures import is_outage
from ..program import Program
from ._events import Event, SessionLog, parsed

TOOL_SECONDS = 2 * tools.LONGEST_TIMEOUT
"""A call may wait for an approval or a rehearsal before its command starts."""
STARTUP_SECONDS = 60
_POLL_SECONDS = 0.1


class CliAgent(Agent):
    doors = ("mcp_stdio",)
    program: ClassVar[str]
    efforts: ClassVar[tuple[str, ...]] = ()
    """Empty: the provider is left to judge."""
    log_pattern: ClassVar[str | None] = None
    """Where in its home the session log appears, if its output does not tell everything."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.answered = False
        self.failure: str | None = None
        """What the CLI gave up on."""
        self.setback: str | None = None
        """What it is retrying, if the model has not answered since."""
        self.lockout: str | None = None
        """Why our tools are out of the model's reach."""

    @property
    def home(self) -> Path:
        return home_of(self.job)

    @classmethod
    def check(cls, settings: AgentSettings) -> None:
        if settings.effort and cls.efforts and settings.effort not in cls.efforts:
            raise InputError(
                f"The agent {settings.agent} has no effort {settings.effort!r}. It has: {', '.join(cls.efforts)}."
            )

    @abstractmethod
    async def configure(self) -> tuple[list[str], dict[str, str]]:
        """Write its settings into its home, and return its arguments and environment."""

    @abstractmethod
    def on_output(self, event: Event) -> None: ...

    def on_log(self, event: Event) -> None:
        """Take a record of the session log."""

    def on_stderr(self, text: str) -> None:
        """Take all of its standard error so far."""

    async def work(self) -> None:
        arguments, env = await self.configure()
        prompt = f"{tools.briefing(self.job.gateway)}\n\n{self.job.instruction}"
        async with self._launch(arguments, env, prompt) as program:
            status = await self._follow(program)
        if (status or self.failure) and not self.job.meter.stopped_by:
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            why = last_words(self.job, self.failure or program.stderr.text())
            # Its standard error can quote the conversation, so only what it reports as a failure counts.
            kind = EndpointError if status >= 0 and is_outage(f"{self.failure} {self.setback}") else AgentError
            raise kind(f"{self.program} {how if status else 'gave up'}. {why}".strip())

    def trouble(self) -> str | None:
        if self.lockout:
            return f"{self.program} could not use the lab's tools: {last_words(self.job, self.lockout)}"
        if not self.answered:
            return f"{self.program} got no answer from its model. {last_words(self.job, self.setback or '')}".strip()
        return None

    def outage(self) -> str | None:
        if self.setback and is_outage(self.setback):
            return f"{self.program} was retrying: {last_words(self.job, self.setback)}"
        return None

    async def query(self, *arguments: str) -> str:
        """What the CLI prints when it is only asked something. If it fails, the real start will say why."""
        async with self._launch(arguments, {}) as program:
            return "".join([line async for line in program.lines()])

    def count_answer(self, tokens: Tokens) -> None:
        self.answered, self.setback = True, None
        self.job.meter.spend(self.model or "unknown", tokens)

    def retrying(self, why: str, *, unauthorized: bool) -> None:
        self.setback = why
        if unauthorized and not self.answered:
            raise AgentError(f"The endpoint refused the key of {self.program}. {last_words(self.job, why)}")

    def breach(self, tool: str) -> HarnessError:
        return HarnessError(
            f"{self.program} has a tool of its own that works on the controller: {last_words(self.job, tool)}. "
            "Aftermath could not switch it off; docs/agents.md names a version where it can."
        )

    def _launch(
        self, arguments: Sequence[str], env: Mapping[str, str], stdin: str = ""
    ) -> AbstractAsyncContextManager[Program]:
        # It works in an empty folder, and its crash reports, which hold the conversation, go with its home.
        workspace, temporary = self.home / "work", self.home / "tmp"
        for folder in (workspace, temporary):
            folder.mkdir(exist_ok=True)
        env = {"TMPDIR": str(temporary), "NO_COLOR": "1", **env}
        return launched(self.job, [*self._command(), *arguments], env=env, directory=workspace, stdin=stdin)

    def _command(self) -> list[str]:
        match self.settings.command or (self.program,):
            case ("/bin/sh", "-c", line):
                return ["/bin/sh", "-c", f'{line.rstrip()} "$@"', self.program]
            case words:
                return [str(self.job.assignment.directory / words[0]) if "/" in words[0] else words[0], *words[1:]]

    async def _follow(self, program: Program) -> int:
        log = SessionLog(self.home, self.log_pattern)
        reading = asyncio.create_task(self._read_output(program, log))
        try:
            while not reading.done():
                await asyncio.wait([reading], timeout=_POLL_SECONDS)
                self.on_stderr(program.stderr.text())
                self._read_log(log)
            return reading.result()
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)
            self._read_log(log)
            self.on_stderr(program.stderr.text())

    async def _read_output(self, program: Program, log: SessionLog) -> int:
        async for line in program.lines():
            self._read_log(log)  # first, so that final totals come after all that they sum up
            self.on_output(parsed(line))
        return await program.wait()

    def _read_log(self, log: SessionLog) -> None:
        for event in log.news():
            self.on_log(event)
