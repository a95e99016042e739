"""Packages that a mirror has served, kept by content. A cache that cannot be read or written is only slower."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..._model.files import write_atomically
from ..._model.paths import cache_folder
from .urls import Url

MOST_BYTES = 2 * 2**30
LARGEST = 256 * 2**20
_ENDINGS = (".deb", ".udeb", ".rpm", ".apk", ".ipk", ".pkg")
_CONDITIONS = {b"etag": "If-None-Match", b"last-modified": "If-Modified-Since"}
_BLOCK = 4096


@dataclass(frozen=True)
class Kept:
    stream: BinaryIO
    conditions: list[tuple[bytes, bytes]]
    """With these the mirror sends the file only if it has another under that name."""


def is_package(url: Url) -> bool:
    return url.path.endswith(_ENDINGS) and not url.query


def find(url: Url) -> Kept | None:
    """The caller closes its stream."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        entry = json.loads(_entry_file(url).read_bytes())
        conditions = [(name.encode(), value.encode("latin-1")) for name, value in entry["conditions"]]
        file = _folder() / entry["sha256"]
        for path in (file, _entry_file(url)):
            os.utime(path)
        stream = file.open("rb")
        if hashlib.file_digest(stream, "sha256").hexdigest() == file.name:
            stream.seek(0)
            return Kept(stream, conditions)
        stream.close()
    return None


@contextmanager
def keeping(url: Url, headers: Mapping[bytes, bytes]) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that takes each piece. The package is kept if all of it has come by the block's end."""
    size = int(headers.get(b"content-length", 0))
    conditions = [(asked, headers[name].decode("latin-1")) for name, asked in _CONDITIONS.items() if name in headers]
    stream, digest = None, hashlib.sha256()
    if 0 < size <= LARGEST and conditions and b"content-encoding" not in headers:
        with suppress(OSError):
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            stream = tempfile.NamedTemporaryFile(dir=_folder(), buffering=0)  # noqa: SIM115

    def take(piece: bytes) -> None:
        if stream:
            digest.update(piece)
            with suppress(OSError):
                stream.write(piece)

    try:
        yield take
        if stream and stream.tell() == size:
            with suppress(OSError):
                os.replace(stream.name, _folder() / digest.hexdigest())
                write_atomically(_entry_file(url), json.dumps({"sha256": digest.hexdigest(), "conditions": conditions}))
                _trim()
    finally:
        with suppress(OSError):
            if stream:
                stream.close()


def _trim() -> None:
    """What was used longest ago goes first."""
    room, files = MOST_BYTES, [(path.stat(), path) for path in _folder().iterdir()]
    for status, path in sorted(files, key=lambda it: -it[0].st_mtime_ns):
        room -= max(status.st_size, _BLOCK)
        if room < 0:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return cache_folder() / "packages"


def _entry_file(url: Url) -> Path:
    return _folder() / f"{hashlib.sha256(f'{url.origin}{url.path}'.encode()).hexdigest()}.json"
