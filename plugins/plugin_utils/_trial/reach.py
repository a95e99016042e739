"""Refusing a connection whose shell is not the host's. Collections for devices use some that run on the controller."""

from __future__ import annotations

import ipaddress
import socket

from .._model.errors import InputError

_OVER_SSH = "Give it ansible_connection=ssh for this run, with a login that is root or has ansible_become_method=sudo"


def require_own_shell(host: str, address: str, connection: str, *, is_device: bool, has_shell: bool) -> None:
    """`is_device` says that the inventory gives the host an `ansible_network_os`."""
    name = connection.rpartition(".")[2]
    if not has_shell:
        raise InputError(f"{host} has the connection {name}, which gives no shell on it. {_OVER_SSH}.")
    if name == "local" and (is_device or not _is_controller(address)):
        raise InputError(
            f"{host} has the connection local, which would examine the controller in its place. {_OVER_SSH}; "
            "or, if it is the controller, ansible_host=localhost."
        )


def _is_controller(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address in ("localhost", socket.gethostname(), socket.gethostname().partition(".")[0])
