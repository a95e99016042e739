"""What a platform has to say. Its commands run as root, in bash if the node has it, and else in `/bin/sh`."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Interface
from pathlib import Path
from shlex import quote
from typing import ClassVar

from .. import quiet, startup


@dataclass(frozen=True)
class Nic:
    network: str
    mac: str
    address: IPv4Interface | None
    template_mac: str
    """What a clone calls it by until it has its identity."""


@dataclass(frozen=True)
class Wiring:
    """Who a node is in its lab."""

    name: str
    machine_id: str
    nics: Sequence[Nic]
    """On the task's networks, in order."""
    peers: Mapping[str, str]
    """The address of each other node."""
    hosts: str
    """As `/etc/hosts`."""
    proxy: str
    apt_proxy: str
    mirrors: Sequence[str] = ()
    """Those of its image, as a node reads them."""


@dataclass(frozen=True)
class Change:
    """One that `aftermath image check` makes."""

    make: str
    is_live: str
    mark: str
    """A part of the subject of any finding about it."""


class Platform(ABC):
    state: ClassVar[str] = startup.STATE
    activity: ClassVar[str] = quiet.ACTIVITY
    quiet_seconds: ClassVar[float] = 20
    """Once `state` says that it runs, it has started when its `activity` has not moved for this long."""
    boot_id: ClassVar[str] = startup.BOOT_ID
    reboot: ClassVar[str] = "reboot"
    power_off: ClassVar[str] = "poweroff"
    set_clock: ClassVar[str] = 'read -r now && date -u -s "@$now"'
    prepare: ClassVar[str] = ":"
    """Runs once, when the image is imported."""
    boots_into_identity: ClassVar[bool] = True
    """`identity` only changes the saved configuration, so a reboot has to follow."""
    variables: ClassVar[Mapping[str, object]] = {}
    """For an Ansible inventory."""
    has_own_cli: ClassVar[bool] = False
    """Its Ansible collection needs a terminal over SSH."""

    @abstractmethod
    def identity(self, wiring: Wiring) -> str: ...

    @abstractmethod
    def changes(self) -> tuple[Change, Change]:
        """One that is saved, and one that is only live, to be made in this order."""

    def configure(self, script: str) -> str:
        """A command that runs `script` in the system's configuration mode, and fails if any of it is rejected."""
        return fed("sh -e", without_input(script))

    def for_agent(self, command: str) -> str:
        """What root runs for an agent's command."""
        return command

    def login_shell(self) -> str:
        """For an agent that asks for a terminal."""
        return 'exec "$SHELL" -l'


def direct_login(port: int, user: str, key: Path) -> dict[str, object]:
    """Inventory variables for `network_cli`, which reads no OpenSSH settings. Our own connection ignores them."""
    return {
        "ansible_ssh_host": "127.0.0.1",
        "ansible_port": port,
        "ansible_ssh_user": user,
        "ansible_private_key_file": str(key),
        "ansible_host_key_checking": False,
    }


def fed(program: str, text: str, after: str = "") -> str:
    """`program` with `text` as its input, whatever the text holds."""
    end = "END"
    while end in text:
        end += "_"
    return f"{program} <<'{end}'{after}\n{text.removesuffix(chr(10))}\n{end}\n"


def without_input(script: str) -> str:
    """For a shell that is fed. A program that reads its input, as `docker exec -i` does, would eat the lines after."""
    return f"{{ :\n{script}\n\n}} </dev/null"


def debian_sources(wiring: Wiring) -> str:
    """For a system that is built from Debian, and so has its keys, but no source that a lab can reach."""
    source = f'echo deb {quote(wiring.mirrors[0])} "$VERSION_CODENAME" main' if wiring.mirrors else ":"
    return (
        f"printf %s {quote(wiring.apt_proxy)} >/etc/apt/apt.conf.d/80aftermath-proxy\n"
        f"(. /etc/os-release && {source}) >/etc/apt/sources.list.d/aftermath.list\n"
    )


def watched(program: str, text: str, complaints: str) -> str:
    """Like `fed`, but a line of output that matches `complaints` is a failure too. BusyBox has `pipefail` as well."""
    watch = quote(f"{{ print }} /{complaints}/ {{ failed = 1 }} END {{ exit failed }}")
    return "set -o pipefail\n" + fed(program, text, f" 2>&1 | awk {watch}")


def python(program: str, **values: object) -> str:
    """Runs a Python program, which finds `values` in `given`."""
    return fed(
        f"python3 - {quote(json.dumps(values))}", f"import json, sys\ngiven = json.loads(sys.argv[1])\n{program}"
    )


def shell_file(name: str) -> str:
    return Path(__file__).with_name(name).read_text()
