"""The frames that pass between the controller and `daemon.pl`.

A frame is a kind (one byte), a command's number and a length (four bytes each, big-endian), then the payload.
The stream outlives reboots, and a reboot can cut a frame short. So each session opens with a greeting, `MAGIC` and
a fresh token, which the daemon echoes; both ends discard whatever came before it.
"""

from __future__ import annotations

import struct
from enum import Enum

MAGIC = b"\xff\x00aftermath\x00\xfe\x01"
TOKEN_SIZE = 8
HEADER = struct.Struct(">cII")
CREDIT = struct.Struct(">I")
MAX_PAYLOAD = 128 * 1024
WINDOW = 1024 * 1024
"""The most unacknowledged data that one command may have in flight, in each direction."""


class Kind(bytes, Enum):
    SHELL = b"S"
    PERL = b"P"
    LABEL = b"L"
    STDIN = b"I"
    CLOSE_STDIN = b"C"
    KILL = b"K"
    STDOUT = b"O"
    STDERR = b"E"
    EXIT = b"X"
    CREDIT = b"A"
    PING = b"?"
    BOOT_ID = b"B"
    GOODBYE = b"G"


class GarbledError(Exception):
    """Something other than the daemon wrote to the stream."""


def encode(kind: Kind, number: int = 0, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind.value, number, len(payload)) + payload


class Decoder:
    """Finds one session's frames in a stream."""

    def __init__(self, greeting: bytes) -> None:
        self._greeting: bytes | None = greeting
        self._buffer = bytearray()

    def feed(self, data: bytes) -> None:
        self._buffer += data
        if self._greeting:
            start = self._buffer.find(self._greeting)
            if start < 0:
                del self._buffer[: -len(self._greeting)]
            else:
                del self._buffer[: start + len(self._greeting)]
                self._greeting = None

    def next_frame(self) -> tuple[Kind, int, bytes] | None:
        if self._greeting or len(self._buffer) < HEADER.size:
            return None
        letter, number, length = HEADER.unpack_from(self._buffer)
        try:
            kind = Kind(letter)
        except ValueError:
            raise GarbledError from None
        if length > MAX_PAYLOAD:
            raise GarbledError
        end = HEADER.size + length
        if len(self._buffer) < end:
            return None
        payload = bytes(self._buffer[HEADER.size : end])
        del self._buffer[:end]
        return kind, number, payload
