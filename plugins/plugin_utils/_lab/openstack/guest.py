"""What a node is told at its first boot, and how we then log in to it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from ..identity import lab_files
from ..management import FORWARDED_PROXY
from ..spec import LabSpec
from ..ssh import SshTarget
from ..ssh.key import Key
from .settings import Settings

KEY_FILE, KNOWN_HOSTS = "id_ed25519", "known_hosts"


def user_data(spec: LabSpec, node: str, user: str, host_key: Key, mirrors: Sequence[str] = ()) -> str:
    """The addresses are not here: cloud-init takes them from the ports, which Nova lists on the same drive."""
    files = lab_files(spec, node, FORWARDED_PROXY, mirrors)
    config = {
        "hostname": node,
        "fqdn": node,
        "manage_etc_hosts": False,
        "disable_root": user != "root",
        "ssh_keys": {"ed25519_private": host_key.private, "ed25519_public": host_key.public},
        # There is no way out until we have logged in.
        "package_update": False,
        "package_upgrade": False,
        "write_files": [{"path": path, "content": content} for path, content in files.items()],
    }
    return f"#cloud-config\n{json.dumps(config, indent=1)}\n"


def target(settings: Settings, node: str, user: str, address: str, folder: Path) -> SshTarget:
    """`folder` holds the key and the known hosts, under a path that ssh takes as it is."""
    options = {
        "User": user,
        "IdentityFile": folder / KEY_FILE,
        "IdentitiesOnly": "yes",
        "HostKeyAlias": node,
        "UserKnownHostsFile": folder / KNOWN_HOSTS,
        "GlobalKnownHostsFile": "/dev/null",
        "StrictHostKeyChecking": "yes",
        "CheckHostIP": "no",
        "UpdateHostKeys": "no",
    }
    words = [word for name, value in options.items() for word in ("-o", f"{name}={value}")]
    return SshTarget(host=address, options=[*words, *settings.ssh_args], become=None if user == "root" else "sudo")
