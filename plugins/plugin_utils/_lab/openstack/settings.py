"""The variable `aftermath_openstack`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from ipaddress import IPv4Network
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from ..._model.errors import InputError
from ..._model.paths import user_path
from ..._model.topology import Network, one_or_many
from ..._model.userfile import MistakeError, Text, UserModel
from ..egress.variables import parse_variable

VARIABLE = "aftermath_openstack"

Ranges = Annotated[tuple[IPv4Network, ...], BeforeValidator(one_or_many)]
Seconds = Annotated[int, Field(gt=0)]


class Image(UserModel):
    glance: Text
    """The image's name or id."""
    user: Annotated[str, Field(pattern=r"^[A-Za-z_][\w.-]*$")]
    """The account that cloud-init gives the key to. It is root, or may use sudo without a password."""
    flavor: Text | None = None
    """Default: the smallest that fits the node."""
    script: str = ""
    """Shell commands that run as root on each new node, once the egress proxy can be reached."""


class Timeouts(UserModel):
    request: Seconds = 60
    """For one answer of the cloud."""
    server: Seconds = 600
    """For a server to become active, or to go."""
    boot: Seconds = 600
    """For a node to answer on SSH, also after a reboot, and for its image's script."""


class Settings(UserModel):
    cloud: Text | None = None
    """Its name in clouds.yaml. Default: `OS_CLOUD`; without that, the `OS_*` variables are the credentials."""
    clouds_file: Text | None = None
    secure_file: Text | None = None
    region: Text | None = None
    availability_zone: Text | None = None
    images: dict[str, Image] = Field(min_length=1)
    flavors: Annotated[tuple[Text, ...], BeforeValidator(one_or_many)] = ()
    """Those to choose the smallest from. Default: all."""
    external_network: Text | None = None
    """Nodes get floating addresses from it."""
    network: Text | None = None
    """Nodes join this existing network, and are reached there."""
    management_range: Network = IPv4Network("198.19.255.0/24")
    """Of the lab's own network behind the floating addresses."""
    controller: Ranges = Field(min_length=1)
    """Where the nodes see SSH connections come from."""
    reachable: Ranges = ()
    """What nodes may reach past the egress proxy."""
    ssh_args: tuple[str, ...] = ()
    timeouts: Timeouts = Field(default_factory=Timeouts)

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.external_network) == bool(self.network):
            raise MistakeError("give either external_network, for floating addresses, or network, to join that one")
        return self


def read(value: object, base: Path) -> Settings:
    """Settle which cloud is meant: the supervisor and `aftermath gc` run in other folders and environments."""
    settings = parse_variable(value or {}, Settings, VARIABLE)
    cloud = settings.cloud or os.environ.get("OS_CLOUD") or None
    settled = {"cloud": cloud, "region": settings.region or os.environ.get("OS_REGION_NAME") or None}
    if cloud:
        usual = [base, Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "openstack")]
        usual.append(Path("/etc/openstack"))
        clouds = _find("clouds", settings.clouds_file or os.environ.get("OS_CLIENT_CONFIG_FILE"), base, usual)
        if not clouds:
            raise InputError(f"Found no clouds.yaml in {', '.join(map(str, usual))}. Set {VARIABLE}.clouds_file.")
        typed = settings.secure_file or os.environ.get("OS_CLIENT_SECURE_FILE")
        settled |= {"clouds_file": clouds, "secure_file": _find("secure", typed, base, [Path(clouds).parent, *usual])}
    elif settings.clouds_file or not os.environ.get("OS_AUTH_URL"):
        raise InputError(f"Say which cloud to use: set {VARIABLE}.cloud or OS_CLOUD, or source an openrc file.")
    return settings.model_copy(update=settled)


def _find(stem: str, typed: str | None, base: Path, folders: Iterable[Path]) -> str | None:
    if typed:
        if not (path := user_path(typed, base)).is_file():
            raise InputError(f"The {stem} file {path} does not exist.")
        return str(path)
    candidates = (folder / f"{stem}.{suffix}" for folder in folders for suffix in ("yaml", "yml", "json"))
    return next((str(path) for path in candidates if os.access(path, os.R_OK)), None)
