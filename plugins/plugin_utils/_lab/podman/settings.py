"""The variable `aftermath_podman`."""

from __future__ import annotations

import posixpath
from typing import Annotated, Literal

from pydantic import AfterValidator

from ..._model.tree import within
from ..._model.userfile import UserModel

_NOT_ON_DISK = ("/dev", "/proc", "/run", "/sys", "/var/run", "/var/lock")


def _volume(typed: str) -> str:
    path = "/" + posixpath.normpath(typed).lstrip("/")
    if not (typed.startswith("/") and typed.isprintable()) or path == "/":
        raise ValueError(f"{typed!r} is not the absolute path of a folder below /")
    if any(within(path, folder) for folder in _NOT_ON_DISK):
        raise ValueError(f"{path} is not on a node's disk, so it cannot be a volume")
    return path


class PodmanSettings(UserModel):
    restart: Literal["restart", "recreation"] = "restart"
    """How persistence is checked: by restarting each container, or by replacing it with a new one."""
    volumes: tuple[Annotated[str, AfterValidator(_volume)], ...] = ()
    """Folders that outlast a recreation. Each node has its own."""
