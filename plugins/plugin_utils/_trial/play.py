"""What a stage may know of the play that runs it."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .._lab.ssh import SshTarget

PREFIX = "aftermath_"
Arguments = Mapping[str, Any]
TaskResult = dict[str, Any]


@dataclass(frozen=True)
class Play:
    variables: Mapping[str, Any]
    """The action's argument of this name: those that start with `PREFIX`."""
    show: Callable[[str], None] = print
    """Puts text on the terminal at once."""
    warn: Callable[[str], None] = print
    ask: Callable[[str, float], str | None] = lambda prompt, seconds: None
    """Returns what a person types at the terminal within so many seconds."""
    color: bool = False
    base: Path = field(default_factory=Path.cwd)
    """Where relative paths start. Ansible's own choice would be inside the installed collection."""
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    login_of: Callable[[str], SshTarget] | None = None
    """How Ansible would reach a host of the inventory."""
    extra_vars: Collection[str] = ()
    """The names that were given with `-e`."""
    check_mode: bool = False
    collection_paths: Sequence[str] = ()
    role_paths: Sequence[str] = ()


def plain(value: object) -> Any:
    """Copy data out of Ansible's own string and container types, which pydantic and PyYAML do not all accept."""
    return json.loads(json.dumps(value, default=str))
