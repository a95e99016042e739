"""The cache of labs as their `prepare.yml` left them. Later trials of the task are clones of one."""

from __future__ import annotations

import fcntl
import os
import secrets
import shutil
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._model.errors import AftermathError, HarnessError
from .._model.paths import cache_folder
from .._model.stored import Document
from .entries import digest_of, ensure_entry

MOST_BYTES = 10 * 2**30
# A play may date what it makes, as "yesterday's backup" or "a certificate that ends tomorrow".
MOST_SECONDS = 6 * 3600
_RECORD = "prepared.json"


class NotKeptError(AftermathError):
    """Why the next trial must prepare a lab of its own. This one is unharmed."""


class Prepared(Document):
    made: float
    inputs: dict[str, str]
    """By path, the `stamp` of all that the play read or looked for."""
    listed: dict[str, str]
    """By folder that it listed, the `names_in` it."""

    @property
    def is_recent(self) -> bool:
        return 0 <= time.time() - self.made < MOST_SECONDS and time.gmtime(self.made)[:3] == time.gmtime()[:3]

    @property
    def is_current(self) -> bool:
        return (
            self.is_recent
            and all(stamp(path) == then for path, then in self.inputs.items())
            and all(names_in(path) == then for path, then in self.listed.items())
        )


def stamp(path: str) -> str:
    if os.path.isdir(path):
        return "folder"
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_ctime_ns}"


def names_in(folder: str) -> str:
    try:
        return digest_of(sorted(set(os.listdir(folder)) - {"__pycache__"}))[:16]
    except OSError:
        return ""


def find(key: str) -> Path | None:
    for entry in home().glob(f"{key}-*"):
        if (record := _read(entry)) and record.is_current:
            return entry
    return None


async def keep(key: str, record: bytes, save: Callable[[Path], Awaitable[None]]) -> Path:
    """Let `save` fill a new entry. Each has a name of its own, since labs may still run on an outdated one."""
    entry = home() / f"{key}-{secrets.token_hex(4)}"

    async def make(partial: Path) -> None:
        await save(partial)
        Prepared.model_validate_json(record).write(partial / _RECORD)

    trim()
    if not os.access(home(), os.W_OK):
        raise NotKeptError(f"{home()} cannot be written")
    try:
        await ensure_entry(entry, make, lambda: None)
    finally:
        entry.with_name(f".{entry.name}.lock").unlink(missing_ok=True)
    trim()
    return entry


def require_room(folder: Path, size: int) -> None:
    """A guest whose state cannot be written is lost, and other labs need the disk too."""
    if size > MOST_BYTES // 2:
        raise NotKeptError(f"it may take more than {MOST_BYTES // 2**31} GiB")
    if shutil.disk_usage(folder).free < size + MOST_BYTES // 2:
        raise NotKeptError(f"it would leave less than {MOST_BYTES // 2**31} GiB free in {home()}")


@contextmanager
def in_use(entry: Path) -> Iterator[None]:
    """Meanwhile its files stay."""
    try:
        descriptor = os.open(entry, os.O_RDONLY)
    except OSError as error:
        raise HarnessError(f"Cannot open {entry}: {error.strerror}.") from error
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        with suppress(OSError):
            os.utime(entry)
        yield
    finally:
        os.close(descriptor)


def discard(entry: Path) -> None:
    """No lab starts from it again. Its files go once none runs on them."""
    with suppress(OSError):
        (entry / _RECORD).unlink(missing_ok=True)
        descriptor = os.open(entry, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(entry)
        finally:
            os.close(descriptor)


def trim() -> None:
    """Remove what is too old, and then what was used longest ago until the rest fits."""
    room = MOST_BYTES
    with suppress(OSError):  # another lab is trimming too
        for entry in sorted(home().glob("[!.]*"), key=lambda it: -it.stat().st_mtime_ns):
            record = _read(entry)
            size = sum(path.stat().st_blocks * 512 for path in entry.rglob("*"))
            if record and record.is_recent and size <= room:
                room -= size
            else:
                discard(entry)


def _read(entry: Path) -> Prepared | None:
    with suppress(AftermathError):
        return Prepared.read(entry / _RECORD)
    return None


def home() -> Path:
    with suppress(OSError):
        (cache_folder() / "prepared").mkdir(mode=0o700, parents=True, exist_ok=True)
    return cache_folder() / "prepared"
