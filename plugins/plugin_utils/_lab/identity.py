"""The files that make a copy of an image a machine of its own, whichever provider runs it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from ipaddress import IPv4Interface
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from .management import MANAGEMENT, PROXY
from .spec import LabSpec


def addresses_of(spec: LabSpec, name: str) -> dict[str, IPv4Interface | None]:
    return {f"eth{number}": it for number, it in enumerate([MANAGEMENT, *spec.interfaces(name).values()])}


def mode_of(path: str) -> int:
    return 0o600 if path.endswith(("_key", "-seed")) else 0o644


def identity_files(spec: LabSpec, name: str, machine_id: str, mirrors: Sequence[str]) -> dict[str, bytes]:
    texts = {
        "/etc/hostname": f"{name}\n",
        **lab_files(spec, name, PROXY, mirrors),
    }
    for interface, address in addresses_of(spec, name).items():
        if address:
            texts[f"/etc/systemd/network/80-aftermath-{interface}.network"] = (
                f"[Match]\nName={interface}\n\n[Network]\nAddress={address}\nIPv6AcceptRA=no\n"
            )
    return {path: text.encode() for path, text in texts.items()} | unique_files(name, machine_id)


def unique_files(name: str, machine_id: str) -> dict[str, bytes]:
    """Those in which two labs of one task differ."""
    files = {"/etc/machine-id": f"{machine_id}\n".encode(), "/var/lib/systemd/random-seed": os.urandom(32)}
    keys: dict[str, ed25519.Ed25519PrivateKey | ec.EllipticCurvePrivateKey] = {
        "ed25519": ed25519.Ed25519PrivateKey.generate(),
        "ecdsa": ec.generate_private_key(ec.SECP256R1()),
    }
    for kind, key in keys.items():
        path = f"/etc/ssh/ssh_host_{kind}_key"
        files[path] = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
        public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
        files[f"{path}.pub"] = public + f" root@{name}\n".encode()
    return files


def lab_files(spec: LabSpec, name: str, proxy: str, mirrors: Sequence[str]) -> dict[str, str]:
    """What leads a node to the other nodes, and to the egress proxy at this address and port."""
    return {
        "/etc/hosts": etc_hosts(spec, name),
        "/etc/apt/apt.conf.d/80aftermath-proxy": apt_proxy(spec, proxy, mirrors),
    }


def apt_proxy(spec: LabSpec, proxy: str, mirrors: Sequence[str]) -> str:
    """A repository on the node itself or on another node is reached without the proxy.

    apt tells only hosts apart, so a mirror on the controller's loopback takes that name for itself.
    """
    nodes, taken = spec.nodes, {urlsplit(url).hostname for url in mirrors}
    addresses = (str(address) for node in nodes.values() for address in node.networks.values() if address)
    hosts = ("localhost", "127.0.0.1", *nodes, *addresses)
    direct = (f'Acquire::http::Proxy::{host} "DIRECT";\n' for host in hosts if host not in taken)
    return f'Acquire::http::Proxy "http://{proxy}";\n' + "".join(direct)


def etc_hosts(spec: LabSpec, name: str) -> str:
    own = next((address for address in spec.nodes[name].networks.values() if address), "127.0.1.1")
    lines = [
        "127.0.0.1\tlocalhost",
        "::1\tlocalhost ip6-localhost ip6-loopback",
        f"{own}\t{name}",
        *(f"{address}\t{other}" for other, address in spec.hosts_seen_by(name).items()),
    ]
    return "\n".join(lines) + "\n"
