"""Reading the JSON lines of an agent CLI. Their shape changes between versions, so none is taken on trust."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

Event = Mapping[str, object]


def parsed(line: str | bytes) -> Event:
    """Empty for a line that is no JSON object."""
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def number(counts: object, key: str) -> int:
    """Zero where there is none."""
    found = counts.get(key) if isinstance(counts, dict) else None
    return max(found, 0) if isinstance(found, int) else 0


class SessionLog:
    """A file that a CLI makes at some time, under a name of its choice, and then appends to."""

    def __init__(self, folder: Path, pattern: str | None) -> None:
        self._folder, self._pattern = folder, pattern
        self._path: Path | None = None
        self._offset = 0

    def news(self) -> Iterator[Event]:
        """Yield the whole lines that were added since the last call."""
        if self._pattern and not self._path:
            self._path = min(self._folder.glob(self._pattern), default=None)
        if not self._path:
            return
        try:
            stream = self._path.open("rb")
        except FileNotFoundError:
            return
        with stream:
            stream.seek(self._offset)
            for line in stream:
                if not line.endswith(b"\n"):
                    return
                self._offset += len(line)
                yield parsed(line)
