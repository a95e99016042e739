"""Counting what an agent uses, and saying when it has reached a limit."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping

from .._model import trace
from .._model.agent import AgentSettings, Price
from .._model.errors import present
from .._model.usage import Tokens, Usage
from .recorder import Recorder


class Meter:
    def __init__(self, settings: AgentSettings, recorder: Recorder) -> None:
        self.stopped_by: str | None = None
        self.stopped = asyncio.Event()
        self._limits, self.price_of = settings.limits, settings.price_of
        self.failure: str | None = None
        self._keeps_own_budget = settings.agent == "claude_code"
        self._recorder, self._model = recorder, settings.model or "unknown"
        self._commands = self._compactions = 0
        self._by_model: dict[str, Tokens] = {}
        self._earlier: dict[str, Tokens] = {}
        self._earlier_cost: float | None = 0.0
        self._reported_cost: float | None = None

    def stop(self, limit: str) -> None:
        self.stopped_by = self.stopped_by or limit
        self.stopped.set()

    def count_command(self) -> None:
        self._commands += 1
        if self._limits.commands and self._commands > self._limits.commands:
            self.stop("commands")

    def spend(self, model: str, tokens: Tokens) -> None:
        """Add one answer of the model."""
        self._by_model[model] = self._by_model.get(model, Tokens()) + tokens
        self._recorder.write(trace.Spending(time=time.time(), model=self._recorder.clean(model), tokens=tokens))
        usage = present(self.usage)
        if self._limits.tokens and usage.tokens.total > self._limits.tokens:
            self.stop("tokens")
        if self._limits.cost and usage.cost is None and not self._keeps_own_budget:
            self.failure = f"Its cost is limited, and none of its 'prices' fits the model {model[:80]!r}."
            self.stop("failure")
        if self._limits.cost and (usage.cost or 0) > self._limits.cost:
            self.stop("cost")

    def settle(self, by_model: Mapping[str, Tokens], cost: float | None = None) -> None:
        """Take the agent's own totals at its end, in place of what was counted."""
        if by_model:
            names = {*self._earlier, *by_model}
            self._by_model = {it: self._earlier.get(it, Tokens()) + by_model.get(it, Tokens()) for it in names}
        self._reported_cost = None if cost is None or self._earlier_cost is None else cost + self._earlier_cost

    def report(self, tokens: Tokens, cost: float | None) -> None:
        """The same, from an agent whose model is known only from its settings."""
        self.settle({self._model: tokens}, cost)

    def start_over(self) -> None:
        """The agent is started again, and its own totals will leave out what it has used so far."""
        self._earlier, self._earlier_cost = dict(self._by_model), self.usage.cost if self.usage else 0.0
        self._reported_cost = None

    def compacted(self) -> None:
        self._compactions += 1
        self._recorder.write(trace.Compaction(time=time.time()))

    @property
    def usage(self) -> Usage | None:
        if not self._by_model:
            return None
        usage = Usage(tokens=sum(self._by_model.values(), Tokens()), compactions=self._compactions)
        costs = [_cost(tokens, price) for model, tokens in self._by_model.items() if (price := self.price_of(model))]
        if self._reported_cost is not None:
            usage.cost, usage.cost_source = round(self._reported_cost, 6), "agent"
        elif len(costs) == len(self._by_model):
            usage.cost, usage.cost_source = round(sum(costs), 6), "prices"
        return usage


def _cost(tokens: Tokens, price: Price) -> float:
    parts = (
        (tokens.input - tokens.cached - tokens.cache_write, price.input),
        (tokens.cached, price.input if price.cached is None else price.cached),
        (tokens.cache_write, price.input if price.cache_write is None else price.cache_write),
        (tokens.output, price.output),
    )
    return sum(count * rate for count, rate in parts) / 1e6
