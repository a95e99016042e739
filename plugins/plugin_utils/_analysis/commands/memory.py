"""What earlier commands wrote, made and printed, within a fixed size."""

from __future__ import annotations

from collections import OrderedDict
from typing import Literal

Topic = Literal["content", "path", "service", "process", "job", "url", "fetched"]
Key = tuple[str, Topic, str]
"""A node, a topic and a name."""
Lessons = dict[Key, str | None]
"""`None` forgets."""

_OVERHEAD = 300
_CONTENT_BUDGET = 24 * 1024 * 1024
_NAME_BUDGET = 8 * 1024 * 1024


class _Shelf:
    """Drops what was least recently used."""

    def __init__(self, budget: int) -> None:
        self.entries: OrderedDict[Key, str] = OrderedDict()
        self.room = budget

    def put(self, key: Key, value: str | None) -> None:
        if key in self.entries:
            self.room += _size(key, self.entries.pop(key))
        if value is not None:
            self.entries[key] = value
            self.room -= _size(key, value)
        while self.room < 0:
            self.room += _size(*self.entries.popitem(last=False))


def _size(key: Key, value: str) -> int:
    return _OVERHEAD + len(key[0]) + len(key[2]) + len(value)


class Memory:
    def __init__(self) -> None:
        # Apart, so that one large upload or listing does not push out everything else.
        self._shelves = {"content": _Shelf(_CONTENT_BUDGET), "url": _Shelf(_NAME_BUDGET)}
        self._names = _Shelf(_NAME_BUDGET)

    def get(self, key: Key) -> str | None:
        return self._shelves.get(key[1], self._names).entries.get(key)

    def learn(self, lessons: Lessons) -> None:
        for key, value in lessons.items():
            self._shelves.get(key[1], self._names).put(key, value)
