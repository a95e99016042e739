"""Reaching the shell of a device whose inventory says `network_cli`, with the same login."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping
from typing import Any

from ansible import constants
from ansible.plugins.loader import become_loader, connection_loader

_PROXY_COMMANDS = ("ansible_libssh_proxy_command", "ansible_paramiko_proxy_command")


def is_network_cli(connection: object) -> bool:
    return str(connection).rpartition(".")[2] == "network_cli"


def ssh_in_place_of(network_cli: Any, variables: Mapping[str, Any], template: Callable[[Any], Any]) -> Any:
    """Ansible's ssh connection, without `become`."""
    context = network_cli._play_context
    ssh = connection_loader.get("ansible.builtin.ssh", context)
    names = (*constants.config.get_plugin_vars("connection", ssh._load_name), "ansible_libssh_config_file")
    given = {name: template(variables[name]) for name in (*names, *_PROXY_COMMANDS) if name in variables}
    ssh.set_options(task_keys={"timeout": context.timeout}, var_options=given)
    for option in ("host", "port", "remote_user", "password", "private_key_file", "host_key_checking"):
        if (value := network_cli.get_option(option)) is not None:
            ssh.set_option(option, value)
    ssh.set_option("ssh_common_args", " ".join(filter(None, [way_in(given), ssh.get_option("ssh_common_args")])))
    ssh._shell.set_options()
    return ssh


def way_in(variables: Mapping[str, Any]) -> str:
    """OpenSSH's options for the variables by which only `network_cli` finds a bastion."""
    words = [
        word for name in _PROXY_COMMANDS if variables.get(name) for word in ("-o", f"ProxyCommand={variables[name]}")
    ]
    if file := variables.get("ansible_libssh_config_file"):
        words += ["-F", str(file)]
    return shlex.join(words)


def add_sudo(ssh: Any, network_cli: Any) -> None:
    """Whatever the inventory says of `become` is about the device's own command line, as `enable` is."""
    own = network_cli.become
    is_sudo = own is not None and own.name == "sudo"
    password = (own.get_option("become_pass") if is_sudo else None) or ssh.get_option("password")
    sudo = become_loader.get("ansible.builtin.sudo")
    sudo.set_options(direct={"become_user": "root"})
    sudo.set_option("become_pass", password)
    ssh.set_become_plugin(sudo)
