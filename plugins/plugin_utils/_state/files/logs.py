"""Telling a log that grew from one that was written anew: its old last bytes are still in their place."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping

from ..._analysis import places
from ..._model.snapshot import File
from ..session import Session
from . import content
from .plan import is_bulk

_ENDING = 1024


def is_text_log(path: str, file: File) -> bool:
    """As far as its name tells."""
    return file.type == "f" and file.size > 0 and places.is_log(path) and not (places.is_packed(path) or is_bulk(path))


def read_endings(session: Session, sizes: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Yield the SHA-256 of the bytes before each size, or nothing in its place if those are not all there as text."""
    ranges = {path: (max(size - _ENDING, 0), min(size, _ENDING)) for path, size in sizes.items()}
    for path, piece in content.read_pieces(session, ranges):
        # Binary logs are updated in place.
        whole = len(piece) == ranges[path][1] and b"\0" not in piece
        yield path, hashlib.sha256(piece).hexdigest() if whole else ""
