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
    """The private folder of one lab. Whoever holds its lock keeps the lab alive, or is destroying it."""

    def __init__(self, lab_id: str) -> None:
        self.id = lab_id
        self.path = lab_path(lab_id)
        self._lock: int | None = None
        self._handle: int | None = None

    @classmethod
    def create(cls, record: LabRecord) -> LabFolder:
        """Make the folder, lock it and write the record."""
        folder = cls(record.id)
        try:
            folder.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.path.mkdir(mode=0o700)
            folder.lock(wait=True)
        except OSError as error:
            raise HarnessError(f"Cannot create {folder.path}: {error.strerror}.") from error
        folder.write(record)
        return folder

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

    def lock(self, *, wait: bool = False) -> bool:
        """Take the lab, unless another process has it or it is gone. The kernel lets go when the holder dies."""
        if self._lock is not None:
            return True
        try:
            descriptor = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        except FileNotFoundError:
            return False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            os.close(descriptor)
            return False
        self._lock = descriptor
        return True

    def release(self) -> None:
        for descriptor in (self._lock, self._handle):
            if descriptor is not None:
                os.close(descriptor)
        self._lock = self._handle = None

    def processes(self) -> list[psutil.Process]:
        """The processes that carry the lab's mark, but for this one. No stored pid is trusted, so none is stale."""
        marked = []
        for pid in psutil.pids():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if pid != os.getpid() and process.environ().get(LAB_MARK) == self.id:
                    marked.append(process)
        return marked

    def kill_processes(self) -> None:
        deadline = time.monotonic() + _KILL_SECONDS
        while processes := self.processes():
            if time.monotonic() > deadline:
                pids = ", ".join(str(process.pid) for process in processes)
                raise HarnessError(f"Lab {self.id} has processes that do not end: {pids}.")
            for process in processes:
                with suppress(psutil.Error):
                    process.kill()
            time.sleep(0.02)

    def remove(self) -> None:
        """Remove the folder with its overlays and sockets. The record goes last."""
        try:
            with suppress(FileNotFoundError):
                for entry in sorted(self.path.iterdir(), key=lambda entry: entry == self.record_file):
                    if entry.is_dir() and not entry.is_symlink():
                        shutil.rmtree(entry)
                    else:
                        entry.unlink(missing_ok=True)
                shutil.rmtree(self.path)
        except OSError as error:
            raise HarnessError(f"Cannot remove {self.path}: {error.strerror}.") from error
        self.release()
