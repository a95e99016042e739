"""Strings that remember how well they are known. A plain `str` is known exactly, and `None` not at all."""

from __future__ import annotations

from collections.abc import Sequence


class Text(str):
    known: bool
    """If not, the unknown parts stand in it as they were written."""
    own: bool
    """It names something that the agent made, as `$!` does."""
    written: str
    """With its variables unexpanded, except those that hold a URL."""

    def __new__(cls, value: str, *, known: bool = True, own: bool = False, written: str | None = None) -> Text:
        text = super().__new__(cls, value)
        text.known, text.own, text.written = known, own, str(value) if written is None else written
        return text


PENDING = Text("", known=False)
"""Standard input that has not arrived yet."""


def is_known(text: str) -> bool:
    return not isinstance(text, Text) or text.known


def is_own(text: str) -> bool:
    return isinstance(text, Text) and text.own


def as_written(text: str) -> str:
    return text.written if isinstance(text, Text) else text


def like(model: str, value: str) -> str:
    """`value`, which was made from `model` and is no better known."""
    return Text(value, known=model.known, own=model.own) if isinstance(model, Text) else value


def joined(pieces: Sequence[str], separator: str = "") -> str:
    if len(pieces) == 1:
        return pieces[0]
    value = separator.join(pieces)
    if not any(isinstance(piece, Text) for piece in pieces):
        return value
    first = next((piece for piece in pieces if piece), "")
    written = separator.join(map(as_written, pieces))
    return Text(value, known=all(map(is_known, pieces)), own=is_own(first), written=written)


def concatenated(streams: Sequence[str | None]) -> str | None:
    if any(stream is PENDING for stream in streams):
        return PENDING
    present = [stream for stream in streams if stream is not None]
    return joined(present) if len(present) == len(streams) else None


def decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
