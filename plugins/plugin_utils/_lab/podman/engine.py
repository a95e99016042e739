"""Running podman."""

from __future__ import annotations

import asyncio
import csv
import fcntl
import io
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..._model.errors import HarnessError
from .. import programs
from ..provider import Resource

LABEL = "aftermath.lab"
PROGRAMS = {"podman": "podman", "runc": "runc", "ip": "iproute2", "nsenter": "util-linux", "perl": "perl-base"}
# crun 1.8 refuses hybrid cgroups, and gives the controller's /dev/null to a container's root.
PODMAN = ("podman", "--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none", "--log-level=error")
_KINDS = ("container", "volume")
_SECONDS = 600


def environment() -> dict[str, str]:
    """Without the lab's mark, so that no podman is killed halfway through a change to its storage."""
    kept = ("HOME", "CONTAINERS_CONF", "CONTAINERS_STORAGE_CONF")
    return {"PATH": programs.search_path(), **{name: os.environ[name] for name in kept if name in os.environ}}


def fields(*items: str) -> str:
    """The value of an option that podman reads as a row of CSV, so that a path may hold any character."""
    row = io.StringIO()
    csv.writer(row).writerow(items)
    return row.getvalue().removesuffix("\r\n")


def run(*command: str, stdin: IO[bytes] | None = None) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=stdin or subprocess.DEVNULL,
            capture_output=True,
            env=environment(),
            cwd="/",
            start_new_session=True,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise HarnessError(f"Cannot run {command[0]}: {error}.") from error
    if done.returncode:
        words = " ".join(done.stderr.decode(errors="replace").split())[-600:]
        raise HarnessError(f"{command[0]} failed with status {done.returncode}: {words}")
    return done.stdout.decode(errors="replace").strip()


class Engine:
    """Each podman of a lab holds the lab's lock as its stdin, so that removal can wait for one that is orphaned."""

    def __init__(self, folder: Path) -> None:
        self._lock = folder / "podman.lock"

    async def __call__(self, *arguments: str) -> str:
        work = asyncio.ensure_future(asyncio.to_thread(self._call, *arguments))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            # It may not have the lock yet, and must not make anything after the lab's removal.
            await asyncio.gather(work, return_exceptions=True)
            raise

    def remove(self, resources: list[Resource]) -> None:
        """Names hold the lab's id, so they are nobody else's."""
        with self._locked(fcntl.LOCK_EX) as lock:
            for kind in _KINDS:
                if names := [resource.id for resource in resources if resource.kind == kind]:
                    try:
                        run(*PODMAN, *removal(kind, *names), stdin=lock)
                    except HarnessError:  # podman's own clean-up of a container that has just ended can be in the way
                        run(*PODMAN, *removal(kind, *names), stdin=lock)

    def _call(self, *arguments: str) -> str:
        with self._locked(fcntl.LOCK_SH) as lock:
            return run(*PODMAN, *arguments, stdin=lock)

    @contextmanager
    def _locked(self, kind: int) -> Iterator[IO[bytes] | None]:
        lock = None
        with suppress(FileNotFoundError):  # another process has removed the lab
            lock = self._lock.open("a+b")
        if lock is None:
            yield None
            return
        with lock:
            fcntl.flock(lock, kind)
            yield lock


def removal(kind: str, *names: str) -> list[str]:
    """What is already gone is no error."""
    return [kind, "rm", "--force", *(["--ignore", "--time=0"] if kind == "container" else []), *names]
