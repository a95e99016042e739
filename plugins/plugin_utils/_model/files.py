"""Writing files so that a reader sees the old content or the new, never a part, and writers take turns."""

from __future__ import annotations

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import HarnessError


@contextmanager
def atomic_writer(path: Path) -> Iterator[IO[bytes]]:
    """Yield a private temporary file that replaces `path` when the block succeeds."""
    temporary = None
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise HarnessError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if temporary:
            Path(temporary).unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with atomic_writer(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def in_memory(content: bytes = b"") -> Iterator[Path]:
    """A path that this user's processes can open while the block lasts, and whose content is on no disk."""
    with os.fdopen(os.memfd_create("aftermath"), "wb", buffering=0) as stream:
        os.fchmod(stream.fileno(), 0o600)
        stream.write(content)
        yield Path(f"/proc/{os.getpid()}/fd/{stream.fileno()}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
