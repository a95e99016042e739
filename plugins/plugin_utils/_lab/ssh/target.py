"""How to log in to a machine and become root there."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from ..._model.stored import Record


class SshTarget(Record):
    """It can hold passwords, so it is never stored."""

    host: str
    options: list[str] = Field(default_factory=list)
    """For the ssh program: the port, user, key and the like."""
    program: str = "ssh"
    password: str | None = Field(default=None, repr=False)
    become: Literal["sudo", "doas"] | None = None
    become_password: str | None = Field(default=None, repr=False)
