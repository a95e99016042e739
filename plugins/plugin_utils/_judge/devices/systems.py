"""What systems.yml knows about each system."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from ..._model.device import System
from ..._model.expect import Globs
from ..._model.userfile import UserModel, load


class Topic(UserModel):
    config: Globs = ()
    having: dict[str, str] = Field(default_factory=dict)
    """Settings that the item must have."""
    expect: Globs = ()
    """The keys of `expect` that call for it."""
    ports: Globs = ()
    """Expecting one of these calls for it too, as does expecting one of its daemons."""
    daemons: Globs = ()
    """Services and programs that applying it starts or stops."""
    packages: Globs = ()
    """Packages without which it cannot be applied."""
    files: Globs = ()
    """Files that applying it writes."""
    sysctls: Globs = ()
    brings: tuple[Literal["system", "sshd"], ...] = ()
    """`system` is the host name and the resolver."""
    shows_in: Literal["firewall", "network"] | None = None
    """Where it has to show once it is applied, on a system that cannot print its live configuration."""
    rewrites: Globs = ()
    """Failing that, files of which applying it touches at least one."""


class Knowledge(UserModel):
    tables: str
    """A pattern for the chains that the system fills from its configuration."""
    signature: str
    """A pattern for the rules that it writes, as opposed to those that a person types."""
    topics: tuple[Topic, ...]


class _File(UserModel):
    vyos: Knowledge
    openwrt: Knowledge
    sonic: Knowledge
    opnsense: Knowledge


@cache
def knowledge_of(system: System) -> Knowledge:
    known: Knowledge = getattr(load(Path(__file__).with_name("systems.yml"), _File), system)
    return known
