"""Checking that a trial may have hosts which the user owns."""

from __future__ import annotations

import json
from pathlib import Path

from .._lab.inventory import Hosts
from .._lab.spec import LabSpec
from .._lab.ssh import SshTarget
from .._model.agent import Login
from .._model.errors import InputError, present
from .._model.task import Task
from .._model.userfile import unknown
from .play import Play, TaskResult
from .variables import Variables


def check(play: Play, variables: Variables, spec: LabSpec) -> None:
    hosts, known = Hosts.of(spec), play.groups.get("all", ())
    if stray := [node for node in hosts.nodes if node not in spec.nodes]:
        raise InputError(f"aftermath_inventory: {unknown('node', stray[0], spec.nodes)}")
    chosen = [hosts.host_of(node) for node in spec.nodes]
    for node, host in zip(spec.nodes, chosen, strict=True):
        if host not in known:
            raise InputError(
                f"The node {node} needs a host under aftermath_inventory.nodes: {unknown('host', host, known)}"
            )
        if chosen.count(host) > 1:
            raise InputError(f"aftermath_inventory: {host} stands for more than one node.")
    if set(variables.names("aftermath_confirm")) != set(chosen):
        raise InputError(
            f"The agent would get root on {', '.join(chosen)}, and nothing that it or the task does there is undone. "
            f"To go ahead, name exactly these hosts: -e aftermath_confirm={','.join(chosen)}"
        )
    for name in ("aftermath_egress", "aftermath_keep"):
        if variables.is_given(name) and variables.value(name) not in (False, "false"):
            raise InputError(f"{name} would have no effect on hosts of the inventory provider.")
    logins(play, spec)


def note_needs(spec: LabSpec, task: Task, login: Login | None, *, reboot: bool) -> None:
    """Tell the provider what to look for on the hosts before anything is changed."""
    if login and login.sudo:
        raise InputError(
            "Aftermath writes no sudo rules on your own hosts. Give the account its rules, and only name it."
        )
    spec.settings["needs"] = {"reboot": reboot, "addresses": task.names_addresses, "account": login and login.name}


def logins(play: Play, spec: LabSpec) -> dict[str, SshTarget]:
    if spec.provider != "inventory":
        return {}
    return {node: present(play.login_of)(Hosts.of(spec).host_of(node)) for node in spec.nodes}


def write_logins(play: Play, hosts: list[str], dest: Path) -> TaskResult:
    """For the `playbooks` provider, at the end of the user's `create`."""
    if absent := [host for host in hosts if host not in play.groups["all"]]:
        raise InputError(
            f"The inventory has no host {', '.join(absent)}. "
            "Add each node under its name, with add_host or in aftermath_inventory_file."
        )
    dest.write_text(json.dumps({host: present(play.login_of)(host).model_dump() for host in hosts}))
    return {"changed": False}
