"""What a client and its supervisor say to each other: one request a connection, then progress, then one reply.

A message is its length, a JSON object, and the raw byte strings whose sizes the object lists.
"""

from __future__ import annotations

import json
import os
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from .._model.errors import AftermathError, HarnessError, InputError, NodeHiddenError, NodeUnreachableError

if TYPE_CHECKING:
    from asyncio import StreamReader

PROTOCOL = 1
"""A lab with a lease can outlive an upgrade, so each message says which protocol it speaks."""
SOCKET_NAME = "supervisor.sock"

_LENGTH = struct.Struct("!I")
_ERRORS = (InputError, NodeHiddenError, NodeUnreachableError, HarnessError)


@dataclass(frozen=True)
class Message:
    fields: dict[str, Any]
    blobs: Sequence[bytes] = ()

    def encode(self) -> list[bytes]:
        sizes = [len(blob) for blob in self.blobs]
        header = json.dumps({"protocol": PROTOCOL, "sizes": sizes, "fields": self.fields}).encode()
        return [_LENGTH.pack(len(header)) + header, *filter(None, self.blobs)]

    @classmethod
    def of_error(cls, error: BaseException) -> Message:
        kind = next((kind for kind in _ERRORS if isinstance(error, kind)), HarnessError)
        if isinstance(error, AftermathError):
            text = str(error)
        else:
            text = f"The lab's supervisor failed: {type(error).__name__}: {error}"
        return cls({"error": kind.__name__, "message": text, "notes": getattr(error, "__notes__", [])})

    def raise_if_error(self) -> None:
        for kind in _ERRORS:
            if self.fields.get("error") == kind.__name__:
                error = kind(self.fields["message"])
                for note in self.fields.get("notes", ()):
                    error.add_note(note)
                raise error


def forward(source: int, connection: socket.socket) -> None:
    """Send what a descriptor yields as messages, and an empty one at its end."""
    with suppress(OSError):
        while data := os.read(source, 2**16):
            connection.sendall(b"".join(Message({}, [data]).encode()), socket.MSG_NOSIGNAL)
        connection.sendall(b"".join(Message({}).encode()), socket.MSG_NOSIGNAL)


def receive(stream: IO[bytes]) -> Message:
    """Raises EOFError if the other side has gone."""

    def exactly(size: int) -> bytes:
        data = stream.read(size)
        if len(data) < size:
            raise EOFError
        return data

    fields, sizes = _decode(exactly(*_LENGTH.unpack(exactly(_LENGTH.size))))
    return Message(fields, [exactly(size) for size in sizes])


async def receive_async(reader: StreamReader) -> Message:
    """Raises EOFError if the other side has gone."""
    fields, sizes = _decode(await reader.readexactly(*_LENGTH.unpack(await reader.readexactly(_LENGTH.size))))
    return Message(fields, [await reader.readexactly(size) for size in sizes])


def _decode(content: bytes) -> tuple[dict[str, Any], list[int]]:
    header = json.loads(content)
    if header["protocol"] != PROTOCOL:
        raise HarnessError("The lab was created by another version of Aftermath; use that version to reach it.")
    return header["fields"], header["sizes"]
