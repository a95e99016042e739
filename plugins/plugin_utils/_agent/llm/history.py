"""The conversation so far, and how it is shortened when the model's context is full."""

from __future__ import annotations

import json
from collections.abc import Iterator

from .dialect import Json

_SHORT = 400
"""Characters that are left of an old result."""
_DROPPED = "\n\n(Your earliest steps no longer fit here. Look at the machines before you repeat one.)"


class History:
    def __init__(self, briefing: str, instruction: str) -> None:
        self.briefing, self._instruction = briefing, instruction.encode(errors="replace").decode()
        self._turns: list[list[Json]] = []
        """An answer with the replies to it. Servers refuse a call without its result, so they go together."""
        self._dropped = False

    @property
    def messages(self) -> list[Json]:
        # The note is no message of its own: some chat templates refuse two of the user's in a row.
        return [
            {"role": "user", "content": self._instruction + (_DROPPED if self._dropped else "")},
            *(message for turn in self._turns for message in turn),
        ]

    def add(self, turn: list[Json]) -> None:
        self._turns.append(turn)

    def compact(self) -> bool:
        """About halve the turns, sparing the latest as long as possible. False: only the instruction was left."""
        if not self._turns:
            return False
        *old, latest = self._turns
        before = sum(map(_size, self._turns))
        for turn in old:
            _shorten(turn, _SHORT)
        if _size(latest) > before / 2:
            longest = max((len(part[key]) for part, key in _texts(latest)), default=0)
            _shorten(latest, max(_SHORT, longest // 3))
        size = sum(map(_size, self._turns))
        while size == before or (size > before / 2 and len(self._turns) > 1):
            size -= _size(self._turns.pop(0))
            self._dropped = True
        return True


def _size(turn: list[Json]) -> int:
    return len(json.dumps(turn, ensure_ascii=False))


def _shorten(turn: list[Json], length: int) -> None:
    gap = "\n[... left out ...]\n"
    end = (length - len(gap)) // 2
    for part, key in _texts(turn):
        if len(text := part[key]) > length:
            part[key] = text[:end] + gap + text[-end:]


def _texts(parts: list[Json]) -> Iterator[tuple[Json, str]]:
    """Where results and plain messages stand in each API. Signed reasoning has other keys."""
    for part in parts:
        for key in ("content", "output"):
            if isinstance(part.get(key), str):
                yield part, key
            elif isinstance(part.get(key), list):
                yield from _texts(part[key])
