"""Saving a whole lab, so that other labs can start from it."""

from __future__ import annotations

import asyncio
import base64
import hashlib
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..._model.errors import HarnessError
from ..._model.stored import Document
from ..prepared import NotKeptError, require_room
from .clone import Cloning, paused
from .node import QemuNode

_GUEST = Path(__file__).with_name("guest")
_RECORD = "node.json"
_SCRIPT_SECONDS = 300


class SavedNode(Document):
    """`node.json`, beside what `Cloning.write` made."""

    template: str
    """The template that its disk rests on, as `version_of` names it."""
    machine_id: str
    macs: str
    held: list[str]
    """The units that were stopped for the save."""

    @classmethod
    def resting_on(cls, template: Path, folder: Path) -> SavedNode:
        saved = cls.read(folder / _RECORD)
        if saved.template != version_of(template):
            raise HarnessError(f"{folder} rests on a template that has been replaced.")
        return saved

    @property
    def resume_command(self) -> str:
        return f"set -- {shlex.quote(self.machine_id)}\n{(_GUEST / 'renew.sh').read_text()}{_starting(self.held)}"


def version_of(template: Path) -> str:
    return f"{template} {(template / 'disk.qcow2').stat().st_mtime_ns}"


async def save(nodes: Mapping[QemuNode, Cloning], folder: Path) -> None:
    for node in nodes:
        if node.machine.powered_off or await node.wait_until_started() == "starting":
            raise NotKeptError(f"{node.name} is not up")
    require_room(folder, sum([await _most_bytes(node, cloning) for node, cloning in nodes.items()]))
    marks = "\n".join(mark for cloning in nodes.values() for mark in _marks(cloning.identity.files))
    for node, cloning in nodes.items():
        await _require_free_of_identity(node, cloning, marks)
    held: dict[QemuNode, list[str]] = {}

    async def hold(node: QemuNode) -> int | None:
        done = await node.run((_GUEST / "hold.sh").read_text(), timeout=_SCRIPT_SECONDS)
        held[node] = done.stdout.decode(errors="replace").split()
        return done.status

    try:
        if set(await asyncio.gather(*map(hold, nodes))) != {0}:
            raise NotKeptError("its timers cannot be stopped")
        async with paused(nodes):
            for node, cloning in nodes.items():
                (own := folder / node.name).mkdir()
                await cloning.write(node, own)
                SavedNode(
                    template=version_of(cloning.template),
                    machine_id=cloning.identity.machine_id,
                    macs=cloning.identity.macs.hex(),
                    held=held[node],
                ).write(own / _RECORD)
    finally:
        started = await asyncio.gather(*(node.run(_starting(units)) for node, units in held.items()))
        for node, done in zip(held, started, strict=True):
            if done.status:
                why = done.stderr.decode(errors="replace").strip()
                raise HarnessError(f"The timers of {node.name} did not start again after it was saved: {why}")


def _starting(units: list[str]) -> str:
    return shlex.join(["systemctl", "start", "--", *units]) if units else ":"


async def _most_bytes(node: QemuNode, cloning: Cloning) -> int:
    disks = await node.machine.execute("query-blockstats")
    return cloning.wanted.memory * 2**20 + sum(int(disk["stats"]["wr_bytes"]) for disk in disks)


def _marks(files: Mapping[str, bytes]) -> Iterator[str]:
    """How a file would speak of this node's machine id or host keys."""
    yield files["/etc/machine-id"].decode().strip()
    for blob in (content.split()[1] for path, content in files.items() if path.endswith(".pub")):
        yield blob.decode()
        yield base64.b64encode(hashlib.sha256(base64.b64decode(blob)).digest()).decode().rstrip("=")


async def _require_free_of_identity(node: QemuNode, cloning: Cloning, marks: str) -> None:
    """Each clone gets a new one, which would undo or break what the play did with this one."""
    given = {path: it for path, it in cloning.identity.files.items() if path.endswith(("machine-id", "_key", ".pub"))}
    if (await node.run(shlex.join(["cat", *given]))).stdout != b"".join(given.values()):
        raise NotKeptError(f"the play sets the machine id or host keys of {node.name}")
    found = await node.run((_GUEST / "mentions.sh").read_text(), marks.encode(), _SCRIPT_SECONDS)
    if found.status != 0:
        raise NotKeptError(f"the files of {node.name} cannot be searched")
    for path in found.stdout.decode(errors="replace").splitlines()[:1]:
        raise NotKeptError(f"{path} on {node.name} names a node's machine id or host key")
