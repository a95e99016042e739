"""The keys of an imported image, which its folder holds, and how they get into it and are used."""

from __future__ import annotations

import asyncio
import base64
import io
import json
import re
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from ...._model.files import write_atomically
from ...images.definition import Guest
from ...ssh import SshTarget

KEY, KNOWN_HOSTS = "id_ed25519", "known_hosts"
INSTANCE = "aftermath"
# For a system in FIPS mode. It is too long to type on a console.
_RSA_KEY = "id_rsa"
# Quick under emulation first; SHA-1 last, for old servers.
_KEY_EXCHANGES = (
    "curve25519-sha256,curve25519-sha256@libssh.org,ecdh-sha2-nistp256,"
    "diffie-hellman-group14-sha256,diffie-hellman-group14-sha1"
)


def make_keys(folder: Path) -> list[str]:
    """Return their public halves, the short one first."""
    keys: dict[str, ed25519.Ed25519PrivateKey | rsa.RSAPrivateKey] = {
        KEY: ed25519.Ed25519PrivateKey.generate(),
        _RSA_KEY: rsa.generate_private_key(65537, 3072),
    }
    for name, key in keys.items():
        write_atomically(folder / name, key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    return [key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode() for key in keys.values()]


def placeholders(key: str) -> dict[str, str]:
    kind, data = key.split()
    return {"key": key, "key_type": kind, "key_data": data, "key_base64": base64.b64encode(key.encode()).decode()}


def spellings(key: str) -> list[str]:
    """How a console may show the key."""
    return [placeholders(key)[name] for name in ("key_data", "key_base64")]


def write_seed(path: Path, guest: Guest, keys: list[str]) -> None:
    """A disk for cloud-init's NoCloud source."""
    from pycdlib.pycdlib import PyCdlib

    # An sshd without PAM takes an account that cloud-init has locked for a disabled one.
    user: dict[str, object] = {"name": guest.user, "ssh_authorized_keys": keys, "lock_passwd": False, "passwd": "*"}
    if guest.user != "root":
        rule = "ALL=(ALL) NOPASSWD:ALL" if guest.become == "sudo" else f"permit nopass {guest.user}"
        user[guest.become] = [rule]
    settings = {"users": [user], "ssh_pwauth": False, "disable_root": guest.user != "root"}
    settings |= {"package_update": False, "package_upgrade": False}
    files = {"user-data": f"#cloud-config\n{json.dumps(settings)}\n", "meta-data": f"instance-id: {INSTANCE}\n"}
    disk = PyCdlib()
    disk.new(vol_ident="cidata", joliet=3, rock_ridge="1.09")
    for number, (name, text) in enumerate(files.items()):
        disk.add_fp(io.BytesIO(text.encode()), len(text), f"/FILE{number}.;1", rr_name=name, joliet_path=f"/{name}")
    disk.write(str(path))
    disk.close()


def target(guest: Guest, image: Path, port: int, *, pinned: bool) -> SshTarget:
    """Unless `pinned`, a host key is learnt if the image has none yet."""
    settings = [
        f"Port={port}",
        f"User={guest.user}",
        *(f"IdentityFile={_quoted(image / name)}" for name in (KEY, _RSA_KEY)),
        "IdentitiesOnly=yes",
        "IdentityAgent=none",
        "HostKeyAlias=image",
        f"UserKnownHostsFile={_quoted(image / KNOWN_HOSTS)}",
        "GlobalKnownHostsFile=/dev/null",
        f"StrictHostKeyChecking={'yes' if pinned else 'accept-new'}",
        "UpdateHostKeys=no",
        f"KexAlgorithms={_KEY_EXCHANGES}",
        "HostKeyAlgorithms=+ssh-rsa",
        "PubkeyAcceptedKeyTypes=+ssh-rsa",
    ]
    options = ["-F", "/dev/null", *(word for setting in settings for word in ("-o", setting))]
    return SshTarget(host="127.0.0.1", options=options, become=None if guest.user == "root" else guest.become)


async def takes_only_keys(login: SshTarget) -> bool:
    """Asks the server for its ways of logging in, and tries none."""
    asking = ("-o", "BatchMode=yes", "-o", "PreferredAuthentications=none", "-o", "ConnectTimeout=120")
    process = await asyncio.create_subprocess_exec(
        login.program,
        *asking,
        *login.options,
        login.host,
        "exit",
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    offered = re.search(rb"Permission denied \((.*)\)", (await process.communicate())[1])
    return offered is not None and not re.search(rb"password|keyboard-interactive", offered[1])


def _quoted(path: Path) -> str:
    escaped = str(path).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
