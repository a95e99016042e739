"""Requests to create something that the cloud has not answered, as files in the lab's folder.

The cloud may go on with such a request after its sender has given up or died. A lab is not gone while one is open.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..._model.files import write_atomically

_PAUSE = 0.5


class Pending:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def open(self, kind: str, name: str) -> Path:
        """The caller removes the file once it knows what came of the request."""
        note = self._folder / f"pending-{secrets.token_hex(6)}"
        write_atomically(note, f"{kind} {name}")
        return note

    def wait(self, seconds: float, count: Callable[[str, str], int]) -> None:
        """Return when each request is answered, has had its effect, or is older than `seconds`.

        `count` tells how many resources of a kind and name exist.
        """
        latest = time.monotonic() + seconds  # the wall clock may have been set back
        while time.monotonic() < latest:
            notes = self._younger_than(seconds)
            if all(count(*note) >= notes.count(note) for note in set(notes)):
                break
            time.sleep(_PAUSE)
        for path in self._folder.glob("pending-*"):
            path.unlink(missing_ok=True)

    def _younger_than(self, seconds: float) -> list[tuple[str, str]]:
        notes = []
        for path in self._folder.glob("pending-*"):
            with suppress(FileNotFoundError):
                if time.time() < path.stat().st_mtime + seconds:
                    kind, _, name = path.read_text().partition(" ")
                    notes.append((kind, name))
        return notes
