"""A stream as it is kept: both ends of it, in bounded memory."""

from __future__ import annotations

from .._analysis.redaction import Redactor

_KEPT = 32 * 1024
"""Bytes that the trace has from each end of a long stream."""
_MARGIN = 16 * 1024
"""Read beside each cut and dropped after redaction, because part of a secret is not recognised as one."""
_WINDOW = _KEPT + _MARGIN


class CappedOutput:
    def __init__(self) -> None:
        self._content = bytearray()
        self.size = 0

    def add(self, data: bytes) -> None:
        self.size += len(data)
        self._content += data
        del self._content[_WINDOW:-_WINDOW]

    def text(self, each_end: int = _WINDOW) -> str:
        """Not redacted."""
        if self.size <= 2 * each_end:
            return _decode(self._content)
        return self._joined(self._content[:each_end], self._content[-each_end:])

    def redacted(self, redactor: Redactor, path: str = "") -> str:
        """`path` names the file whose content this is."""
        if not self.size:
            return ""
        if self._is_binary():
            return f"[{self.size} bytes of binary data]"
        if self.size == len(self._content):
            return redactor.mask(_decode(self._content), path=path)
        head, tail = (
            redactor.mask(_decode(part), path=path).encode()
            for part in (self._content[:_WINDOW], self._content[_WINDOW:])
        )
        return self._joined(head[:-_MARGIN], tail[_MARGIN:])

    def _is_binary(self) -> bool:
        """A key in DER or in an archive cannot be masked once it has been decoded as text."""
        text = _decode(self._content)
        return text.count("\ufffd") > (0 if "\0" in text else 8 + len(text) // 20)

    def _joined(self, head: bytes | bytearray, tail: bytes | bytearray) -> str:
        return f"{_decode(head)}\n[cut: the whole output was {self.size} bytes]\n{_decode(tail)}"


def _decode(content: bytes | bytearray) -> str:
    return content.decode(errors="replace")
