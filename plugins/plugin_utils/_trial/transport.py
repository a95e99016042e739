"""Commands and file transfers for the `node` connection plugin."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from .._model.errors import AftermathError, NodeUnreachableError
from .._supervisor.client import LabClient

CHUNK = 8 * 2**20
"""Files travel in pieces, so that their size is not bound by the controller's memory."""


@dataclass(frozen=True)
class Transport:
    lab: LabClient
    node: str
    timeout: float

    def run(self, command: str, stdin: bytes = b"") -> tuple[int, bytes, bytes]:
        completed = self.lab.run(self.node, command, stdin, self.timeout)
        if completed.status is None:
            raise NodeUnreachableError(f"A command on {self.node} did not end within {self.timeout:g} s.")
        if completed.truncated:
            raise AftermathError(f"A command on {self.node} wrote more than the 128 MiB that can be carried.")
        return completed.status, completed.stdout, completed.stderr

    def put(self, source: Path, target: str) -> None:
        with source.open("rb") as stream:
            self._transfer(f"cat > {shlex.quote(target)}", target, stream.read(CHUNK))
            while chunk := stream.read(CHUNK):
                self._transfer(f"cat >> {shlex.quote(target)}", target, chunk)

    def fetch(self, source: str, target: Path) -> None:
        read = f"dd if={shlex.quote(source)} iflag=fullblock bs={CHUNK} count=1"
        chunks = (self._transfer(f"{read} skip={index}", source) for index in count())
        chunk = next(chunks)  # before the target is overwritten
        with target.open("wb") as stream:
            while stream.write(chunk) == CHUNK:
                chunk = next(chunks)

    def _transfer(self, command: str, path: str, stdin: bytes = b"") -> bytes:
        status, stdout, stderr = self.run(command, stdin)
        if status:
            raise AftermathError(f"Cannot transfer {path} on {self.node}: {stderr.decode(errors='replace').strip()}")
        return stdout
