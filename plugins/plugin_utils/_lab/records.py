"""A lab's folder and record: all that it takes to destroy the lab, written before each resource is made.

Files go in the lab's folder, and processes carry its mark in their environment, so both are on record before they
exist. Anything else (a container, a cloud server) is announced with `LabFolder.will_create`.
"""

from __future__ import annotations

import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from pydantic import Field

from .._model.errors import HarnessError
from .._model.stored import Document
from .location import LAB_MARK, lab_path, labs_path
from .provider import Resource

_KILL_SECONDS = 15


class LabRecord(Document):
    id: str
    provider: str
    label: str = ""
    """What the lab is for: the task's name."""
    nodes: list[str] = Field(default_factory=list)
    created: float = Field(default_factory=time.time)
    owner: int | None = None
    """The process whose end is the lab's end. Only shown: the supervisor itself watches it."""
    expires: float | None = None
    """The end of the lease, in seconds since the epoch."""
    resources: list[Resource] = Field(default_factory=list)


class LabFolder:
    """The private folder of one lab."""

    def __init__(self, lab_id: str) -> None:
        self.id = lab_id
        self.path = lab_path(lab_id)
        self._lock: int | None = None
        self._handle: int | None = None

    @classmethod
    def all(cls) -> Iterator[LabFolder]:
        for path in sorted(labs_path().glob("[0-9a-f]" * 12)):
            yield cls(path.name)

    @property
    def record_file(self) -> Path:
        return self.path / "record.json"

    @property
    def environment(self) -> dict[str, str]:
        """The mark that each process of the lab must carry. Children of the supervisor inherit it."""
        return {LAB_MARK: self.id}

    def create(self, record: LabRecord) -> None:
        """Make the folder and its record, and hold the lab until this process ends or calls `release`."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.mkdir(mode=0o700)
            self._lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        except OSError as error:
            raise HarnessError(f"Cannot create {self.path}: {error.strerror}.") from error
        self.write(record)

    def read(self) -> LabRecord:
        return LabRecord.read(self.record_file)

    def write(self, record: LabRecord) -> None:
        record.write(self.record_file)

    def will_create(self, resource: Resource) -> None:
        record = self.read()
        record.resources.append(resource)
        self.write(record)

    def socket_path(self, name: str) -> str:
        """A path to `name` in the folder that fits a Unix socket's 108 bytes. It holds while this process lives."""
        if self._handle is None:
            self._handle = os.open(self.path, os.O_PATH | os.O_DIRECTORY)
        return f"/proc/{os.getpid()}/fd/{self._handle}/{name}"

    def is_live(self) -> bool:
        """Whether a supervisor holds the lab. The kernel drops its lock however it dies, and at a reboot."""
        if not self.record_file.exists():  # being made, and perhaps not locked yet
            return bool(marked(LAB_MARK, self.id))
        try:
            with open(self.path / "lock", "rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def release(self) -> None:
        for descriptor in (self._lock, self._handle):
            if descriptor is not None:
                os.close(descriptor)
        self._lock = self._handle = None

    def remove(self) -> None:
        """Remove the folder with its overlays and sockets. Another process may be doing the same."""
        self.release()
        while self.path.exists():
            try:
                shutil.rmtree(self.path)
            except FileNotFoundError:
                continue
            except OSError as error:
                raise HarnessError(f"Cannot remove {self.path}: {error.strerror or error}.") from error


def marked(mark: str, lab_id: str) -> list[psutil.Process]:
    """The processes that have this variable, but for this one. No stored pid is trusted, so none is stale."""
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if pid != os.getpid() and process.environ().get(mark) == lab_id:
                found.append(process)
    return found


def kill_marked(mark: str, lab_id: str) -> None:
    deadline = time.monotonic() + _KILL_SECONDS
    while processes := marked(mark, lab_id):
        if time.monotonic() > deadline:
            pids = ", ".join(str(process.pid) for process in processes)
            raise HarnessError(f"Lab {lab_id} has processes that do not end: {pids}.")
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.02)
