"""Lets checks reach an inventory's hosts: the Ansible worker of each host runs their commands on its own connection."""

from __future__ import annotations

import base64
import json
import os
import shlex
import socket
import struct
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from .._lab.completed import Completed
from .._model.errors import HarnessError, NodeUnreachableError

_IDLE_SECONDS = 3600
_START_SECONDS = 60


class Relay:
    """The checks' end."""

    def __init__(self, addresses: Mapping[str, str]) -> None:
        self._addresses = addresses

    def run(self, node: str, command: str, *, timeout: float) -> Completed:
        started = time.monotonic()
        reply = json.loads(self._ask(node, {"command": command, "timeout": timeout}))
        if "unreachable" in reply:
            raise NodeUnreachableError(reply["unreachable"])
        timed_out = reply["status"] in (124, 137) and time.monotonic() - started >= timeout
        stdout, stderr = map(base64.b64decode, reply["output"])
        return Completed(None if timed_out else reply["status"], stdout, stderr)

    def dismiss(self) -> None:
        for node in self._addresses:
            with suppress(HarnessError):
                self._ask(node, None)

    def _ask(self, node: str, request: object) -> bytes:
        deadline = time.monotonic() + _START_SECONDS
        with socket.socket(socket.AF_UNIX) as connection:
            while connection.connect_ex(f"\0{self._addresses[node]}") or not _is_own(connection):
                if time.monotonic() > deadline:
                    raise HarnessError(f"Ansible started no worker for {node}.")
                time.sleep(0.1)
            connection.sendall(json.dumps(request).encode() + b"\n")
            return connection.makefile("rb").read()


def serve(address: str, shell: Callable[[bytes], tuple[int, bytes, bytes]]) -> None:
    """The worker's end. It returns when it is dismissed."""
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(f"\0{address}")
        server.listen()
        server.settimeout(_IDLE_SECONDS)
        while True:
            with server.accept()[0] as connection:
                if not _is_own(connection):
                    continue
                request = json.loads(connection.makefile("rb").readline())
                if request is None:
                    return
                try:
                    status, *output = shell(_script(request["command"], request["timeout"]))
                    reply = {"status": status, "output": [base64.b64encode(part).decode() for part in output]}
                except NodeUnreachableError as error:
                    reply = {"unreachable": str(error)}
                connection.sendall(json.dumps(reply).encode())


def _script(command: str, timeout: float) -> bytes:
    limit = f"$(timeout 9 true 2>/dev/null && echo timeout -s KILL {max(1, round(timeout))})"
    script = f'{limit} "$(command -v bash || echo sh)" -c {shlex.quote(command)} </dev/null'
    # Ansible takes the status 255 for a failure of ssh itself.
    return f"{script}\nstatus=$?\nexit $((status == 255 ? 254 : status))\n".encode(errors="surrogateescape")


def _is_own(connection: socket.socket) -> bool:
    """Any user can reach an abstract socket."""
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
    return bool(struct.unpack("3i", credentials)[1] == os.geteuid())
