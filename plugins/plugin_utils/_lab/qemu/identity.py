"""What makes a clone a machine of its own, both now and after a reboot."""

from __future__ import annotations

import os
import struct
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Interface
from pathlib import Path

from ..._model.errors import HarnessError
from ..channel.client import Channel
from ..channel.wire import Kind
from ..identity import addresses_of, identity_files, mode_of, unique_files
from ..provider import collect
from ..spec import LabSpec

_PROGRAM = Path(__file__).with_name("guest") / "identity.pl"

Step = tuple[str | bytes, ...]


@dataclass(frozen=True)
class Interface:
    name: str
    mac: str
    address: IPv4Interface | None


class Identity:
    def __init__(self, spec: LabSpec, name: str, mirrors: Sequence[str], macs: bytes | None = None) -> None:
        """`macs` is what the MAC addresses of a saved node start with."""
        self._spec, self._mirrors = spec, mirrors
        self._name = name
        self.machine_id = uuid.uuid4().hex
        self.macs = macs or b"\x02" + os.urandom(4)
        self.files: dict[str, bytes] = {}
        """Those that the node was given."""
        self.interfaces = [
            Interface(interface, (self.macs + bytes([number])).hex(":"), address)
            for number, (interface, address) in enumerate(addresses_of(spec, name).items())
        ]

    async def give(self, channel: Channel) -> None:
        self.files = identity_files(self._spec, self._name, self.machine_id, self._mirrors)
        await self._take(channel, [("name", self._name), *self._devices()])

    async def renew(self, channel: Channel) -> None:
        """For the clone of a saved node, whose name, addresses and devices stay as they were prepared."""
        self.files = unique_files(self._name, self.machine_id)
        await self._take(channel, [])

    async def _take(self, channel: Channel, further: Sequence[Step]) -> None:
        files = (("file", path, str(mode_of(path)), content) for path, content in self.files.items())
        steps: list[Step] = [("seed", os.urandom(64)), *files, *further]
        process = channel.start(_PROGRAM.read_text(), Kind.PERL)
        # The time is read only once the guest is waiting for it.
        _, first_words = await anext(process.output(), ("stdout", b""))
        now = struct.pack("<qq", *divmod(time.time_ns() // 1000, 10**6))
        done = await collect(process, _packed(_packed(step) for step in [("time", now), *steps]))
        if done.status:
            words = (first_words.removeprefix(b"ready\n") + done.stderr).decode(errors="replace").strip()
            raise HarnessError(f"Cannot give {self._name} its identity: {words}")

    def resume_command(self, paused: list[str]) -> str:
        """Starts the units that the template paused, with a journal that knows the new machine id."""
        return (
            "set -e; systemctl restart systemd-journald; shopt -s nullglob; "
            f'for old in /var/log/journal/*; do [ "${{old##*/}}" = {self.machine_id} ] || rm -rf "$old"; done'
            + (f"; systemctl start {' '.join(paused)}" if paused else "")
        )

    def _devices(self) -> Iterable[Step]:
        # The other interfaces are plugged into the clone, with their own MAC addresses.
        for interface in self.interfaces[:2]:
            yield "mac", interface.name, bytes.fromhex(interface.mac.replace(":", ""))
        for interface in self.interfaces:
            yield "interface", interface.name
            if interface.address:
                yield "address", interface.name, interface.address.packed, interface.address.netmask.packed
        for number in range(len(self._spec.nodes[self._name].disks)):
            yield "disk", f"/dev/vd{chr(ord('b') + number)}"


def _packed(items: Iterable[str | bytes]) -> bytes:
    encoded = (item.encode() if isinstance(item, str) else item for item in items)
    return b"".join(len(item).to_bytes(4) + item for item in encoded)
