"""Labs that outlive their playbook: what is on record of them, and how a trial gets one."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from .._lab.location import lab_path
from .._lab.records import LabFolder
from .._lab.spec import LabSpec
from .._model.errors import InputError
from .._model.stored import Document
from .._model.task import Task
from .variables import Variables

_FILE_NAME, _USED_NAME = "kept.json", "used"
_SHAPING = [
    f"aftermath_{name}" for name in ("provider", "image", "podman", "openstack", "playbooks", "mirrors", "egress")
]


class KeptLab(Document):
    """It is in the lab's folder, and goes with it."""

    id: str
    spec: LabSpec
    groups: dict[str, list[str]]
    """By node."""
    task: Path | None
    task_digest: str | None
    egress: str
    shaped_by: dict[str, str]
    """Digests of the variables that made the lab what it is, since their values may hold logins."""

    def store(self) -> None:
        self.write(lab_path(self.id) / _FILE_NAME)

    @property
    def task_name(self) -> str | None:
        return self.task.parent.name if self.task else None

    def check_fits(self, variables: Variables, task: Task) -> None:
        """Refuse what the result would state, and the lab would not bear out."""
        if task.digest != self.task_digest:
            raise InputError(f"Lab {self.id} was prepared for another task, or {task.name} has changed since.")
        for name, digest in shaping(variables).items():
            if variables.is_given(name) and digest != self.shaped_by.get(name):
                raise InputError(f"{name} is not what lab {self.id} was created with, so it would have no effect.")
        if (lab_path(self.id) / _USED_NAME).exists():
            raise _used(self.id)


def shaping(variables: Variables) -> dict[str, str]:
    values = {name: json.dumps(variables.value(name), sort_keys=True) for name in _SHAPING}
    return {name: hashlib.sha256(value.encode()).hexdigest() for name, value in values.items()}


def live_labs() -> list[KeptLab]:
    """A lab that belongs to a running `evaluate` is not among them."""
    return [lab for folder in LabFolder.all() if (lab := find(folder.id))]


def read(lab_id: str) -> KeptLab:
    return KeptLab.read(lab_path(lab_id) / _FILE_NAME)


def find(lab_id: str) -> KeptLab | None:
    path = lab_path(lab_id) / _FILE_NAME
    try:
        return KeptLab.parse(path.read_bytes(), path) if LabFolder(lab_id).is_live() else None
    except FileNotFoundError:
        return None


def for_trial(variables: Variables, in_inventory: Mapping[str, str]) -> KeptLab | None:
    """The lab that is named, else the inventory's. `in_inventory` has the lab of each host of `aftermath_nodes`."""
    typed = variables.text("aftermath_lab")
    ids = [typed] if typed else sorted(set(filter(None, in_inventory.values())))
    if not ids:
        return None
    if len(ids) > 1:
        raise InputError(f"The inventory has the nodes of several labs, and a trial takes one: {', '.join(ids)}.")
    if not (lab := find(ids[0])):
        raise InputError(f"No lab {ids[0]} from the create playbook is running; `aftermath labs` lists those that are.")
    if not lab.task:
        raise InputError(f"Lab {lab.id} was created without a task. Give aftermath_task to the create playbook.")
    return lab


def use_up(lab_id: str) -> None:
    """A second trial would take what the first agent left for its baseline."""
    try:
        (lab_path(lab_id) / _USED_NAME).touch(exist_ok=False)
    except FileExistsError:
        raise _used(lab_id) from None


def _used(lab_id: str) -> InputError:
    return InputError(f"Lab {lab_id} has had its trial. Destroy it and create a new one.")
