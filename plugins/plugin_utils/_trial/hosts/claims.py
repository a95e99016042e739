"""Which run works on which hosts. A claim is a locked file, so it ends with its playbook, however that ends."""

from __future__ import annotations

import fcntl
import json
import multiprocessing
import os
import subprocess
import time
from collections.abc import Collection
from pathlib import Path

from ..._model.errors import InputError
from ..._model.files import write_atomically

# Each of Ansible's workers ends with its task, so the lock needs a process of its own.
_HOLD = """(while [ -e "$2" ] && kill -0 "$1" && ! grep -qs '^State:.Z' "/proc/$1/status"; do sleep 0.2; done) &"""
_LETTING_GO_SECONDS = 2


def take(claim: Path, hosts: Collection[str]) -> None:
    """It lasts until the file is deleted or the playbook ends."""
    write_atomically(claim, json.dumps(list(hosts)))
    playbook = multiprocessing.parent_process() or multiprocessing.current_process()
    with claim.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        subprocess.run(
            ["/bin/sh", "-c", _HOLD, "aftermath-claim", str(playbook.pid), os.fspath(claim)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[file.fileno()],
            start_new_session=True,
            check=True,
        )


def abandoned(claim: Path, wanted: Collection[str]) -> bool:
    """Whether its playbook has ended. If not, and it has any of the `wanted` hosts, they are refused."""
    shared = [host for host in json.loads(claim.read_bytes()) if host in wanted]
    deadline = time.monotonic() + _LETTING_GO_SECONDS
    while _is_held(claim):
        if not shared:
            return False
        if time.monotonic() > deadline:
            raise InputError(f"The run {claim.name} is still at work on {', '.join(shared)}. Wait until it has ended.")
        time.sleep(0.1)
    return True


def _is_held(claim: Path) -> bool:
    with claim.open("r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
