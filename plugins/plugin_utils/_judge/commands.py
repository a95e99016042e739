"""A command of the trace as the rules see it. `_analysis.commands` is the only reader of its text."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from .._analysis.commands import Reader
from .._analysis.commands.effects import Effects, Invocation
from .._model.reading import ActKind
from .._model.trace import Command

_KEPT_ERRORS = 500


@dataclass(frozen=True, eq=False)
class ParsedCommand:
    id: int
    started: float
    ended: float | None
    changed: bool
    """It was more than a look."""
    errors: str
    """The start of what it printed to standard error."""
    effects: Effects

    @classmethod
    def of(cls, command: Command, reader: Reader) -> ParsedCommand:
        module = command.reading.module if command.reading else None
        effects = reader.effects(command.node, command.command, command.stdin.encode(errors="replace"), module)
        return cls(command.id, command.started, command.ended, command.changed, command.stderr[:_KEPT_ERRORS], effects)

    @cached_property
    def text(self) -> str:
        """All that it spells, before and after expansion: for finding a word, not for taking apart."""
        words = (" ".join([call.program, *call.arguments]) for call in self.effects.calls)
        return "\n".join(dict.fromkeys([*self.effects.scripts, *words]))

    def calls(self, *kinds: ActKind) -> list[Invocation]:
        """The programs that do any of these things."""
        return [call for call in self.effects.calls if any(act.kind in kinds for act in call.acts)]
