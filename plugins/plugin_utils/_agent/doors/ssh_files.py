"""The files with which OpenSSH and Ansible find the SSH door."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..._lab.platforms import Platform, direct_login
from ..._model.files import write_atomically
from ..._model.topology import NODES_GROUP


class SshFiles(NamedTuple):
    config: Path
    inventory: Path


def write_files(
    folder: Path,
    ports: Mapping[str, int],
    groups: Mapping[str, Sequence[str]],
    user: str,
    client_key: bytes,
    host_key: str,
    platforms: Mapping[str, Platform],
) -> SshFiles:
    files = SshFiles(folder / "ssh_config", folder / "inventory.yml")
    write_atomically(folder / "id_ed25519", client_key)
    write_atomically(folder / "known_hosts", f"aftermath {host_key}")
    common = {
        "HostName": "127.0.0.1",
        "User": user,
        "IdentityFile": _path(folder / "id_ed25519"),
        "IdentitiesOnly": "yes",
        "IdentityAgent": "none",
        "HostKeyAlias": "aftermath",
        "UserKnownHostsFile": _path(folder / "known_hosts"),
        "StrictHostKeyChecking": "yes",
        "UpdateHostKeys": "no",
        "LogLevel": "ERROR",
    }
    blocks = [f"Host {node}\n  Port {port}\n" for node, port in ports.items()]
    names = [*ports, *{"127.0.0.1" for platform in platforms.values() if platform.has_own_cli}]
    blocks.append(f"Host {' '.join(names)}\n" + "".join(f"  {key} {value}\n" for key, value in common.items()))
    write_atomically(files.config, "\n".join(blocks))

    reached = {
        "ansible_connection": "ssh",
        "ansible_user": user,
        # In place of Ansible's own, whose shared connections need a short path for their sockets.
        "ansible_ssh_args": {"__ansible_unsafe": shlex.join(["-F", str(files.config)])},
        "ansible_pipelining": True,
        "ansible_python_interpreter": "auto_silent",
    }
    inventory: dict[str, Any] = {NODES_GROUP: {"hosts": {node: {"ansible_host": node, **reached} for node in ports}}}
    for node, port in ports.items():
        inventory[NODES_GROUP]["hosts"][node] |= platforms[node].variables
        if platforms[node].has_own_cli:
            inventory[NODES_GROUP]["hosts"][node] |= direct_login(port, user, folder / "id_ed25519")
        for group in groups.get(node, ()):
            inventory.setdefault(group, {"hosts": {}})["hosts"].setdefault(node, None)
    write_atomically(files.inventory, json.dumps(inventory, indent=2) + "\n")
    return files


def _path(path: Path) -> str:
    escaped = str(path).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
