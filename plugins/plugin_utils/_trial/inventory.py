"""A lab's nodes as Ansible hosts."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from .._lab.hostvars import stored_variables
from .._lab.location import lab_path
from .._model.errors import InputError
from .._model.files import write_atomically
from .._model.topology import NODES_GROUP
from .play import Play

FILE_NAME = "inventory.yml"
CONNECTION = "aftermath.lab.node"

_DIVERTING_VARIABLES = ("ansible_connection", "ansible_host")


def refuse_collisions(play: Play, nodes: Iterable[str]) -> None:
    for node in nodes:
        # add_host would merge the two, and keep the other's address.
        if node in play.groups.get("all", ()) or node == "localhost":
            raise InputError(
                f"The inventory already has a host called {node}, and so has the lab. "
                "Rename the node in task.yml, or run without that inventory."
            )


def refuse_diversions(play: Play, own: Collection[str] = ()) -> None:
    """Refuse whatever would send a node's tasks to another machine. The hosts in `own` are the lab's already."""
    if members := [host for host in play.groups.get(NODES_GROUP, ()) if host not in own]:
        raise InputError(f"The group {NODES_GROUP} is for the lab's nodes, but the inventory has {members[0]} in it.")
    for name in _DIVERTING_VARIABLES:
        if name in play.extra_vars:
            raise InputError(f"-e {name} would apply to the lab's nodes too. Leave it out, or set it on a host.")


def host_variables(lab: str, node: str) -> dict[str, object]:
    return {
        "ansible_host": node,
        "aftermath_lab": lab,
        "ansible_connection": CONNECTION,
        "ansible_user": "root",
        "ansible_pipelining": True,
        "ansible_python_interpreter": "auto_silent",
        **stored_variables(lab_path(lab), node),
    }


def write(path: Path, lab: str, groups_by_node: Mapping[str, Sequence[str]]) -> None:
    groups: dict[str, Any] = {NODES_GROUP: {"hosts": {node: host_variables(lab, node) for node in groups_by_node}}}
    for node, names in groups_by_node.items():
        for name in names:
            groups.setdefault(name, {"hosts": {}})["hosts"].setdefault(node, None)
    write_atomically(path, "---\n" + yaml.safe_dump(groups, sort_keys=False))


def labs_in(path: Path) -> set[str]:
    try:
        return {str(host["aftermath_lab"]) for host in yaml.safe_load(path.read_bytes())[NODES_GROUP]["hosts"].values()}
    except OSError as error:
        raise InputError(f"Cannot read {path}, which would name the lab: {error.strerror}.") from error
    except (yaml.YAMLError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} names no lab; `aftermath labs` lists them.") from error
