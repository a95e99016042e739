"""Where an agent's program could look up what it is meant to work out."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from .._lab import prepared
from .._model import taskfolder
from .._model.campaign import CampaignFolder
from .._model.paths import collection_root, state_folder
from .._model.task import Task

_PARTS = ("checks.py", "prepare.yml", "files", "solutions", "steer", "concurrent", "runs", "__pycache__")


def places(tasks: Iterable[Task], run_dir: Path, base: Path) -> list[Path]:
    """The rest of a task's folder stays in sight, since the agent's own program may be there."""
    catalogue = (collection_root() / "catalog").resolve()
    parts = [it for task in tasks for it in (task.file, *(taskfolder.find(task.folder, name) for name in _PARTS)) if it]
    campaigns = (folder for folder in run_dir.parents if CampaignFolder(folder).record_file.exists())
    labs = state_folder(), prepared.home()
    found = [catalogue, *parts, run_dir, base / "runs", *campaigns, *labs, *_histories([catalogue, *parts])]
    return list(dict.fromkeys(path.resolve() for path in found if path.exists()))


def _histories(paths: Iterable[Path]) -> Iterator[Path]:
    """The objects of each git repository that has one of them."""
    for folder in {path if path.is_dir() else path.parent for path in paths} if shutil.which("git") else ():
        if _git(folder, "ls-files", "--", "."):
            yield folder / _git(folder, "rev-parse", "--git-path", "objects")


def _git(folder: Path, *words: str) -> str:
    command = ["git", "-c", "safe.directory=*", "-c", "core.fsmonitor=false", "-C", str(folder), *words]
    return subprocess.run(command, capture_output=True, text=True, errors="surrogateescape").stdout.strip()
