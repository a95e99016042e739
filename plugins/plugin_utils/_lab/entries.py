"""Cache entries that are whole or absent, whatever interrupts or races their making."""

from __future__ import annotations

import asyncio
import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import IO

from .._model.errors import HarnessError

_PARTIAL = ".partial"


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


async def ensure_entry(folder: Path, make: Callable[[Path], Awaitable[None]], on_wait: Callable[[], None]) -> None:
    """Unless `folder` exists, let `make` fill a folder beside it, and rename that into place."""
    try:
        _sweep(folder.parent)
        if folder.is_dir():
            return
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = folder.with_name(f".{folder.name}{_PARTIAL}")
        with _lock_of(partial) as lock:
            if not _try_lock(lock):
                on_wait()
            while not _try_lock(lock):
                await asyncio.sleep(0.1)
            if not folder.is_dir():
                await _fill(partial, folder, make)
    except OSError as error:
        raise HarnessError(f"Cannot make {folder}: {error.strerror or error}.") from error


async def _fill(partial: Path, folder: Path, make: Callable[[Path], Awaitable[None]]) -> None:
    shutil.rmtree(partial, ignore_errors=True)
    try:
        partial.mkdir(mode=0o700)
        await make(partial)
        await asyncio.to_thread(_flush, partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _flush(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as stream:
            os.fsync(stream.fileno())


def _sweep(parent: Path) -> None:
    """Remove what makers that were killed have left."""
    for partial in parent.glob(f".*{_PARTIAL}"):
        with _lock_of(partial) as lock:
            if _try_lock(lock):
                shutil.rmtree(partial, ignore_errors=True)


def _lock_of(partial: Path) -> IO[bytes]:
    return partial.with_suffix(".lock").open("ab")


def _try_lock(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
