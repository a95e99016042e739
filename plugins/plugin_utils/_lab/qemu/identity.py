"""What makes a clone a machine of its own, both now and after a reboot."""

from __future__ import annotations

import os
import struct
import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Interface
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from ..._model.errors import HarnessError
from ..channel.client import Channel
from ..channel.wire import Kind
from ..provider import collect
from ..spec import LabSpec
from .hardware import MANAGEMENT, PROXY

_PROGRAM = Path(__file__).with_name("guest") / "identity.pl"

Step = tuple[str | bytes, ...]


@dataclass(frozen=True)
class Interface:
    name: str
    mac: str
    address: IPv4Interface | None


class Identity:
    def __init__(self, spec: LabSpec, name: str) -> None:
        self._spec = spec
        self._name = name
        self._machine_id = uuid.uuid4().hex
        prefix = b"\x02" + os.urandom(4)
        self.interfaces = [
            Interface(f"eth{number}", (prefix + bytes([number])).hex(":"), address)
            for number, address in enumerate([MANAGEMENT, *spec.interfaces(name).values()])
        ]

    async def give(self, channel: Channel) -> None:
        steps = list(self._steps())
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
            f'for old in /var/log/journal/*; do [ "${{old##*/}}" = {self._machine_id} ] || rm -rf "$old"; done'
            + (f"; systemctl start {' '.join(paused)}" if paused else "")
        )

    def _steps(self) -> Iterable[Step]:
        yield "seed", os.urandom(64)
        yield "name", self._name
        for path, content in self._files().items():
            yield "file", path, str(0o600 if path.endswith(("_key", "-seed")) else 0o644), content
        # The other interfaces are plugged into the clone, with their own MAC addresses.
        for interface in self.interfaces[:2]:
            yield "mac", interface.name, bytes.fromhex(interface.mac.replace(":", ""))
        for interface in self.interfaces:
            yield "interface", interface.name
            if interface.address:
                yield "address", interface.name, interface.address.packed, interface.address.netmask.packed
        for number in range(len(self._spec.nodes[self._name].disks)):
            yield "disk", f"/dev/vd{chr(ord('b') + number)}"

    def _files(self) -> dict[str, str | bytes]:
        files: dict[str, str | bytes] = {
            "/etc/hostname": f"{self._name}\n",
            "/etc/machine-id": f"{self._machine_id}\n",
            "/etc/hosts": self._hosts(),
            "/etc/apt/apt.conf.d/80aftermath-proxy": self._apt_proxy(),
            "/var/lib/systemd/random-seed": os.urandom(32),
        }
        for interface in self.interfaces:
            if interface.address:
                files[f"/etc/systemd/network/80-aftermath-{interface.name}.network"] = (
                    f"[Match]\nName={interface.name}\n\n[Network]\nAddress={interface.address}\nIPv6AcceptRA=no\n"
                )
        keys: dict[str, ed25519.Ed25519PrivateKey | ec.EllipticCurvePrivateKey] = {
            "ed25519": ed25519.Ed25519PrivateKey.generate(),
            "ecdsa": ec.generate_private_key(ec.SECP256R1()),
        }
        for kind, key in keys.items():
            path = f"/etc/ssh/ssh_host_{kind}_key"
            files[path] = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
            public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
            files[f"{path}.pub"] = f"{public} root@{self._name}\n"
        return files

    def _apt_proxy(self) -> str:
        """A repository on the node itself or on another node is reached without the proxy."""
        nodes = self._spec.nodes
        addresses = (str(address) for node in nodes.values() for address in node.networks.values() if address)
        direct = (
            f'Acquire::http::Proxy::{host} "DIRECT";\n' for host in ("localhost", "127.0.0.1", *nodes, *addresses)
        )
        return f'Acquire::http::Proxy "http://{PROXY}";\n' + "".join(direct)

    def _hosts(self) -> str:
        own = next((address for address in self._spec.nodes[self._name].networks.values() if address), "127.0.1.1")
        lines = [
            "127.0.0.1\tlocalhost",
            "::1\tlocalhost ip6-localhost ip6-loopback",
            f"{own}\t{self._name}",
            *(f"{address}\t{name}" for name, address in self._spec.hosts_seen_by(self._name).items()),
        ]
        return "\n".join(lines) + "\n"


def _packed(items: Iterable[str | bytes]) -> bytes:
    encoded = (item.encode() if isinstance(item, str) else item for item in items)
    return b"".join(len(item).to_bytes(4) + item for item in encoded)
