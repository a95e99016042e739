"""The conversation so far, and how it is shortened when the model's context is full."""

from __future__ import annotations

import json

from .answer import Answer, Json

_SHORT = 400
"""Characters that are left of an old result."""
_DROPPED = "\n\n(Your earliest steps no longer fit here. Look at the machines before you repeat one.)"


class History:
    def __init__(self, briefing: str, instruction: str) -> None:
        self._briefing, self._instruction = briefing, instruction.encode(errors="replace").decode()
        self._turns: list[list[Json]] = []
        """An answer with the replies to it. Servers refuse a call without its result, so they go together."""
        self._dropped = False

    @property
    def messages(self) -> list[Json]:
        # The note is no message of its own: some chat templates refuse two of the user's in a row.
        return [
            {"role": "system", "content": self._briefing},
            {"role": "user", "content": self._instruction + (_DROPPED if self._dropped else "")},
            *(message for turn in self._turns for message in turn),
        ]

    def add_results(self, answer: Answer, results: list[str]) -> None:
        pairs = zip(answer.calls, results, strict=True)
        replies = [{"role": "tool", "tool_call_id": call.id, "content": text} for call, text in pairs]
        self._turns.append([answer.echo(), *replies])

    def add_reply(self, answer: Answer, text: str) -> None:
        self._turns.append([answer.echo(), {"role": "user", "content": text}])

    def compact(self) -> bool:
        """About halve the turns, sparing the latest as long as possible. False: only the instruction was left."""
        if not self._turns:
            return False
        *old, latest = self._turns
        before = sum(map(_size, self._turns))
        for turn in old:
            _shorten(turn, _SHORT)
        if _size(latest) > before / 2:
            longest = max(len(message["content"] or "") for message in latest)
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
    for message in turn:
        if len(text := message["content"] or "") > length:
            message["content"] = text[:end] + gap + text[-end:]
