"""Which labs the inventory plugin lists."""

from __future__ import annotations

from collections.abc import Collection

from .._model.errors import InputError
from . import kept


def choose_labs(wanted: str | None, known_hosts: Collection[str]) -> list[kept.KeptLab]:
    """`wanted` is a lab's id or its task's name. Ansible would merge hosts of one name, so those are refused."""
    labs = [lab for lab in kept.live_labs() if wanted in (None, lab.id, lab.task_name)]
    if wanted and not labs:
        raise InputError(f"No live lab has the id or the task {wanted!r}; `aftermath labs` lists them.")
    owners: dict[str, str] = {}
    for lab in labs:
        for node in lab.groups:
            if node in known_hosts:
                raise InputError(f"The inventory already has a host called {node}, and so has lab {lab.id}.")
            if owners.setdefault(node, lab.id) != lab.id:
                raise InputError(f"Labs {owners[node]} and {lab.id} both have a {node}. Choose one with `lab:`.")
    return labs
