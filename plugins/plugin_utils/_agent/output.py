"""A command's output as the trace keeps it: bounded in memory, and redacted."""

from __future__ import annotations

from .._analysis.redaction import redact

_KEPT = 32 * 1024
"""Bytes shown from each end of a long stream."""
_MARGIN = 16 * 1024
"""Read beside each cut and dropped after redaction, because part of a secret is not recognised as one."""
_WINDOW = _KEPT + _MARGIN


class CappedOutput:
    def __init__(self) -> None:
        self._content = bytearray()
        self._size = 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        self._content += data
        del self._content[_WINDOW:-_WINDOW]

    def text(self) -> str:
        if self._size == len(self._content):
            return redact(_decode(self._content))
        head = _redact_bytes(self._content[:_WINDOW])[:-_MARGIN]
        tail = _redact_bytes(self._content[_WINDOW:])[_MARGIN:]
        return f"{_decode(head)}\n[cut: the whole output was {self._size} bytes]\n{_decode(tail)}"


def _redact_bytes(content: bytearray) -> bytes:
    return redact(_decode(content)).encode()


def _decode(content: bytes | bytearray) -> str:
    return content.decode(errors="replace")
