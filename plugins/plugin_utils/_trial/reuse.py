"""Whether a lab that was prepared once may stand for a later run of `prepare.yml`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .._lab import noting
from .._lab.entries import digest_of
from .._lab.prepared import NotKeptError, Prepared, names_in, stamp
from .._lab.provider import load_provider
from .._model import vault
from .plan import Plan
from .play import Play
from .version import collection_version

# Their answers follow from files and their arguments alone.
_STEADY_LOOKUPS = {
    *("csvfile", "dict", "file", "fileglob", "first_found", "indexed_items", "ini", "inventory_hostnames", "items"),
    *("list", "nested", "sequence", "subelements", "template", "together", "varnames", "vars", "__init__"),
}
_NOT_FILES = ("/proc/", "/sys/", "/dev/")


def key_of(play: Play, plan: Plan, surroundings: object) -> str | None:
    """None: such a lab is never kept. `surroundings` are its images and what it may reach."""
    task = plan.load_task() if plan.task else None
    if not (task and task.prepare_file and task.reuse_prepared and load_provider(plan.spec.provider).can_save):
        return None
    paths = play.base, task.folder, list(play.collection_paths), list(play.role_paths), os.environ.get("ANSIBLE_CONFIG")
    return digest_of(collection_version(), task.digest, plan.spec.model_dump(mode="json"), surroundings, paths)[:24]


def record_of(notes: Path, lab_folder: Path, started: float) -> Prepared:
    """What the play that began at `started` depended on. Raises `NotKeptError` if that is more than files."""
    record = Prepared(made=started, inputs={}, listed={})
    for kind, path in _read(notes, lab_folder):
        lookup = re.search(r"/lookup(?:_plugins)?/(\w+)\.py$", path)
        if kind == noting.STARTED:
            raise NotKeptError(f"the play runs {os.path.basename(path)} on the controller")
        if kind == noting.OPENED and lookup and lookup[1] not in _STEADY_LOOKUPS:
            raise NotKeptError(f"the play uses the lookup {lookup[1]}")
        if kind == noting.LISTED:
            record.listed[path] = names_in(path)
            continue
        record.inputs[path] = stamp(path)
        if not os.path.isfile(path):
            continue
        if os.stat(path).st_ctime > started:
            raise NotKeptError(f"{path} changed while the play ran")
        if kind == noting.OPENED and _is_vaulted(path):
            raise NotKeptError(f"the play reads a vault, in {path}")
    return record


def _read(notes: Path, lab_folder: Path) -> Iterator[tuple[str, str]]:
    own = f"{lab_folder}/"
    for note in sorted(set(os.fsdecode(notes.read_bytes()).split("\0")[:-1])):
        kind, path = note[0], re.sub(r"/__pycache__/(\w+)\.[^/]+\.pyc$", r"/\1.py", note[1:])
        if path.startswith(own):  # it holds a link to the task
            path = os.path.realpath(path)
        if kind == noting.STARTED or not f"{path}/".startswith((own, f"{lab_folder.resolve()}/", *_NOT_FILES)):
            yield kind, path


def _is_vaulted(path: str) -> bool:
    if path.endswith(".py") or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as stream:
        return any(vault.HEADER in line for line in stream)
