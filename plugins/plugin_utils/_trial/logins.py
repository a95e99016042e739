"""How Ansible's own settings would reach a host over SSH, for the supervisor to do the same."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from typing import Any

from ansible import constants, context
from ansible.errors import AnsibleError
from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import become_loader, connection_loader

from .._lab.ssh import SshTarget
from .._model.errors import InputError
from .._model.userfile import strict_bool
from .device_login import is_network_cli, way_in

_OVER_SSH = ("ssh", "smart", "paramiko", "paramiko_ssh", "network_cli")
_QUOTED = {"Port": "port", "User": "remote_user"}


def login_of(host: str, variables: Mapping[str, Any], play_context: PlayContext) -> SshTarget:
    connection = _short(variables.get("ansible_connection") or context.CLIARGS.get("connection") or "ssh")
    if connection not in _OVER_SSH:
        raise InputError(f"Nodes are reached over SSH, and {host} has the connection {connection}.")
    plugin = connection_loader.get("ansible.builtin.ssh", PlayContext())
    ssh = _configured(plugin, "connection", variables)
    options = [
        word for key in ("ssh_args", "ssh_common_args", "ssh_extra_args") for word in shlex.split(ssh(key) or "")
    ]
    if is_network_cli(connection):
        options[:0] = shlex.split(way_in(variables))
    for option, key in _QUOTED.items():
        if value := ssh(key):
            options += ["-o", f'{option}="{value}"']
    options += _identity(host, plugin)
    if not ssh("host_key_checking"):
        options += ["-o", "StrictHostKeyChecking=no"]
    target = SshTarget(
        host=str(ssh("host")),
        options=options,
        program=str(ssh("ssh_executable")),
        password=_text(ssh("password") or play_context.password),
    )
    become = strict_bool(variables.get("ansible_become", context.CLIARGS.get("become") or False), "ansible_become")
    method = _short(variables.get("ansible_become_method") or context.CLIARGS.get("become_method") or "sudo")
    if is_network_cli(connection) and (method == "enable" or not become):
        if ssh("remote_user") not in (None, "root"):
            target.become, target.become_password = "sudo", target.password
    elif become:
        if method not in ("sudo", "doas"):
            raise InputError(f"Nodes need sudo or doas to become root, and {host} has {method}.")
        password = _configured(become_loader.get("ansible.builtin.sudo"), "become", variables)("become_pass")
        target.become = "sudo" if method == "sudo" else "doas"
        target.become_password = _text(password or play_context.become_pass)
    return target


def _identity(host: str, plugin: Any) -> list[str]:
    """Since ansible-core 2.19 a variable can hold the key itself, which Ansible hands to its ssh-agent."""
    if plugin.has_option("private_key") and plugin.get_option("private_key"):
        try:
            public_key = plugin._populate_agent()
        except (AnsibleError, OSError, TypeError, ValueError) as error:
            raise InputError(f"Cannot use the ansible_private_key of {host}: {error}") from error
        agent = constants.config.get_config_value("SSH_AGENT")
        return ["-o", "IdentitiesOnly=yes", "-o", f'IdentityFile="{public_key}"', "-o", f'IdentityAgent="{agent}"']
    file = plugin.get_option("private_key_file")
    return ["-o", f'IdentityFile="{os.path.abspath(os.path.expanduser(file))}"'] if file else []


def _configured(plugin: Any, kind: str, variables: Mapping[str, Any]) -> Any:
    """The plugin's `get_option`, once it has read the variables, the command line and ansible.cfg."""
    names = constants.config.get_plugin_vars(kind, plugin._load_name)
    plugin.set_options(var_options={name: variables[name] for name in names if name in variables})
    return plugin.get_option


def _short(name: object) -> str:
    return str(name).rpartition(".")[2]


def _text(value: object) -> str | None:
    return "".join(str(value)) if value else None
