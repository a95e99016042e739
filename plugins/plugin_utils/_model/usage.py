"""What an agent's model consumed."""

from __future__ import annotations

from typing import Literal

from .stored import Record


class Tokens(Record):
    input: int = 0
    """The whole prompt, with what was read from or written to a cache."""
    cached: int = 0
    cache_write: int = 0
    output: int = 0
    """With the reasoning."""
    reasoning: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output

    def __add__(self, other: Tokens) -> Tokens:
        return Tokens(**{name: count + getattr(other, name) for name, count in self})


class Usage(Record):
    tokens: Tokens
    cost: float | None = None
    """US dollars. None: the agent gave none, and some model has no price."""
    cost_source: Literal["agent", "prices"] | None = None
    compactions: int = 0
