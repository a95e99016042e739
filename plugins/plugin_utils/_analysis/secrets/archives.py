"""Opening archives and compressed files in memory, within bounds."""

from __future__ import annotations

import bz2
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

MOST_BYTES = 32 * 2**20
MOST_MEMBERS = 5000
_LARGE = 2**20
_MOST_OF_LARGE = (256 * 2**20, 100_000)
_LZMA_MEMORY = 128 * 2**20
_DAMAGED = (
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_UNSUPPORTED = {
    b"\x28\xb5\x2f\xfd": "zstd",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "rar",
    b"\x04\x22\x4d\x18": "lz4",
}


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


_STREAMS: dict[str, tuple[re.Pattern[bytes], Callable[[], _Decompressor]]] = {
    "gzip": (re.compile(rb"\x1f\x8b\x08"), lambda: zlib.decompressobj(wbits=31)),
    "bzip2": (re.compile(rb"BZh[1-9]1AY&SY"), bz2.BZ2Decompressor),
    "xz": (re.compile(rb"\xfd7zXZ\0"), lambda: lzma.LZMADecompressor(memlimit=_LZMA_MEMORY)),
}


@dataclass
class Budget:
    """What is left for one scan, however its archives are nested."""

    size: int = MOST_BYTES
    members: int = MOST_MEMBERS
    unread: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._most_bytes, self._most_members = self.size, self.members

    @classmethod
    def of(cls, content: bytes) -> Budget:
        """Large files are few, so each may cost more."""
        return cls(*_MOST_OF_LARGE) if len(content) > _LARGE else cls()

    def skip(self, within: str, reason: str) -> None:
        note = f"{within}: {reason}" if within else reason
        if note not in self.unread and len(self.unread) < 20:
            self.unread.append(note)

    def take(self, content: bytes, within: str) -> bytes:
        if len(content) > self.size:
            self.skip(within, f"unpacks to more than {self._most_bytes >> 20} MiB")
        content = content[: self.size]
        self.size -= len(content)
        return content

    def admit(self, within: str) -> bool:
        self.members -= 1
        if self.members < 0:
            self.skip(within, f"has more than {self._most_members} members")
        return self.members >= 0


def format_of(content: bytes) -> str | None:
    if content[257:262] == b"ustar":
        return "tar"
    if content.startswith(b"PK\x03\x04"):
        return "zip"
    streams = (name for name, (magic, _) in _STREAMS.items() if magic.match(content))
    return next(streams, None) or next(
        (name for magic, name in _UNSUPPORTED.items() if content.startswith(magic)), None
    )


def can_open(form: str) -> bool:
    return form not in _UNSUPPORTED.values()


def members(content: bytes, form: str, budget: Budget, within: str) -> Iterator[tuple[str | None, bytes]]:
    """Each member's name and content. A compressed stream is one member without a name."""
    try:
        if form == "tar":
            yield from _tar(content, budget, within)
        elif form == "zip":
            yield from _zip(content, budget, within)
        elif form in _STREAMS:
            yield None, _stream(content, form, budget, within)
        else:
            budget.skip(within, f"{form} archives are not opened")
    except _DAMAGED:
        budget.skip(within, f"damaged or cut-off {form} data")


def _stream(content: bytes, form: str, budget: Budget, within: str) -> bytes:
    magic, start = _STREAMS[form]
    parts = []
    while magic.match(content) and budget.admit(within):
        decompressor = start()
        parts.append(budget.take(decompressor.decompress(content, budget.size + 1), within))
        if not decompressor.eof:
            if budget.size:
                budget.skip(within, f"damaged or cut-off {form} data")
            break
        content = decompressor.unused_data
    return b"".join(parts)


def _tar(content: bytes, budget: Budget, within: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for member in archive:
            if not budget.admit(within):
                return
            if member.isreg() and (stream := archive.extractfile(member)):
                # Only a sparse member can be larger than the archive, which is already paid for.
                yield (
                    member.name,
                    budget.take(stream.read(budget.size + 1), within) if member.issparse() else stream.read(),
                )
        if content[archive.offset :].strip(b"\0"):  # tarfile takes a bad header for the end.
            budget.skip(within, "damaged or cut-off tar data")


def _zip(content: bytes, budget: Budget, within: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if not budget.admit(within):
                return
            if member.flag_bits & 1:
                budget.skip(within, "has encrypted members")
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                budget.skip(within, "has members that are neither stored nor deflated")  # zipfile cannot bound those.
            elif not member.is_dir():
                with archive.open(member) as stream:
                    yield member.filename, budget.take(stream.read(budget.size + 1), within)
