"""A small tool loop over a model's API."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._model.agent import AgentSettings
from ..._model.errors import InputError
from .. import tools
from ..adapter import Agent, AgentError, Job
from ..llm.dialect import Answer, Call
from ..llm.history import History

if TYPE_CHECKING:
    from ..llm.endpoint import Endpoint

NUDGE = "Only a tool call has any effect. Go on with the task, or call finish."
MOST_NUDGES = 3
MOST_INVALID_ANSWERS = 10
"""Both are counted since the last valid call."""


class ModelAgent(Agent):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._endpoint: Endpoint | None = None
        self.effort = None  # until an answer bears it out

    @classmethod
    def check(cls, settings: AgentSettings) -> None:
        model = settings.model or ""
        if settings.effort and (settings.own_api, settings.chosen_api) == ("messages", "chat"):
            raise InputError("Anthropic's endpoint ignores 'effort' in chat completions. Leave 'api' out.")
        if settings.limits.cost and not settings.price_of(model):
            raise InputError(f"The agent has a limit on cost, but none of its 'prices' fits the model {model!r}.")

    async def work(self) -> None:
        from ..llm.endpoint import Endpoint  # slow to import, and the plan needs only `check`

        schemas = {name: tools.schema_of(name, self.job.gateway) for name in tools.TOOLS}
        self._endpoint = Endpoint(self.settings, self.job.assignment.variables, schemas)
        self.version = self._endpoint.library
        try:
            await self._converse(self._endpoint, History(tools.briefing(self.job.gateway), self.job.instruction))
        finally:
            await self._endpoint.close()

    def notes(self) -> list[str]:
        asked = self.settings.effort
        if not asked or asked == self.effort or not (self._endpoint and not self._endpoint.silence()):
            return []
        found = f"the endpoint applied {self.effort}" if self.effort else "no answer showed that it applied"
        return [f"The effort {asked} was asked for, and {found}."]

    def trouble(self) -> str | None:
        return self._endpoint.silence() if self._endpoint else "Its time was up before it could ask the model."

    def outage(self) -> str | None:
        return self._endpoint.outage(self.job.assignment.timeout) if self._endpoint else None

    async def _converse(self, endpoint: Endpoint, history: History) -> None:
        """A model that gives up or talks nonsense has had its chance, so that is no error."""
        nudges = invalid = 0
        while invalid < MOST_INVALID_ANSWERS and not self._over:
            answer = await endpoint.answer(history, self.job.meter.compacted)
            self._record(answer)
            if self._over or (not answer.calls and nudges == MOST_NUDGES):
                return
            if answer.calls:
                outcomes = [await self._carry_out(call) for call in answer.calls]
                history.add([*answer.echo, *endpoint.dialect.results(answer.calls, [it.text for it in outcomes])])
                nudges, invalid = (nudges, invalid + 1) if all(map(_is_invalid, outcomes)) else (0, 0)
            else:
                nudges += 1
                history.add([*answer.echo, {"role": "user", "content": NUDGE}])
                self.job.recorder.say("user", NUDGE)

    @property
    def _over(self) -> bool:
        return self.job.gateway.finished.is_set() or self.job.meter.stopped.is_set()

    def _record(self, answer: Answer) -> None:
        meter, limits, configured = self.job.meter, self.settings.limits, self.settings.model or ""
        self.model = named = answer.model or configured
        self.job.recorder.say("reasoning", answer.reasoning)
        self.job.recorder.say("agent", answer.text)
        self.effort = answer.effort or self.effort
        if answer.tokens.total:
            # Servers answer with a dated name, or with the path of a file.
            meter.spend(
                configured if meter.price_of(configured) and not meter.price_of(named) else named, answer.tokens
            )
        elif limits.tokens or limits.cost:
            raise AgentError("The model's endpoint reports no usage, so a limit on tokens or cost cannot be kept.")

    async def _carry_out(self, call: Call) -> tools.Outcome:
        if self._over:
            return tools.Outcome("The work has ended.", True)
        try:
            arguments = call.parse_arguments()
        except ValueError as error:
            outcome = tools.Outcome(f"Wrong arguments. They are not a JSON object: {error}.", True)
        else:
            outcome = await tools.call(self.job.gateway, call.name, arguments, "direct")
        if _is_invalid(outcome) and not self._over:  # it would leave no other mark in the trace
            self.job.recorder.say("user", f"{outcome.text}\nThe call was: {call.name} {call.arguments}")
        return outcome


def _is_invalid(outcome: tools.Outcome) -> bool:
    """A command that was blocked, or whose node was down, has a status, and was a valid call."""
    return outcome.is_error and not outcome.text.startswith("status:")
