"""Where labs live on the controller. Clients import this on every task, so it needs only the standard library."""

from __future__ import annotations

import re
import secrets
from pathlib import Path

from .._model import paths
from .._model.errors import InputError

LAB_MARK = "_AFTERMATH_LAB"
"""The environment variable that holds the lab's id in each of its processes."""


def new_lab_id() -> str:
    return secrets.token_hex(6)


def labs_path() -> Path:
    return paths.state_folder() / "labs"


def lab_path(lab_id: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{12}", lab_id):
        raise InputError(f"{lab_id!r} is not the id of a lab; `aftermath labs` lists them.")
    return labs_path() / lab_id
