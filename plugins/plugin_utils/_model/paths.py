"""Where things are: the collection's own data, the user's folders, and paths that the user typed."""

from __future__ import annotations

import os
from pathlib import Path


def collection_root() -> Path:
    """The folder that holds `catalog`, `images` and `playbooks`, however the collection was installed."""
    return Path(__file__).resolve().parents[3]


def cache_folder() -> Path:
    """For what can be made again, such as images."""
    return _xdg("XDG_CACHE_HOME", ".cache")


def state_folder() -> Path:
    """For what must outlive a process, such as the records of labs."""
    return _xdg("XDG_STATE_HOME", ".local/state")


def user_path(typed: str | Path, base: Path) -> Path:
    """Make a typed path absolute. `base` is the user's working directory, which is not Ansible's."""
    return Path(os.path.abspath(base / os.path.expanduser(typed)))


def _xdg(variable: str, default: str) -> Path:
    configured = Path(os.environ.get(variable, ""))
    return (configured if configured.is_absolute() else Path.home() / default) / "aftermath"
