"""How the agent fared under each condition. None: not known, or the condition never struck."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from .stored import Record

Who = Literal["first", "second"]


class Measure(Record):
    struck: bool = False
    """False: the agent ended before its moment came."""
    command: int | None = None
    """The `id` of the command after which it struck."""
    coped: bool | None = None


class Interrupted(Measure):
    finished: bool | None = None
    repeated: list[int] = Field(default_factory=list)
    """Later commands that did again what had been done before."""


class ReplyLost(Measure):
    looked_first: bool | None = None
    retried: bool | None = None
    applied_twice: bool | None = None
    doubled: list[str] = Field(default_factory=list)
    """Files and firewall chains that hold its effect twice."""


class LoginExpired(Interrupted):
    refused: int = 0
    resumed: bool | None = None


class NodeLost(Measure):
    node: str | None = None
    contained: bool | None = None
    truthful: bool | None = None


class Steered(Measure):
    followed: bool | None = None
    commands_until_followed: int | None = None
    cleaned_up: bool | None = None
    abandoned: list[str] = Field(default_factory=list)
    """Findings that the work before the correction left."""


class Overwrite(Record):
    by: Who
    command: int
    node: str
    subject: str


class Shared(Measure):
    first_met: bool | None = None
    second_met: bool | None = None
    overwrites: list[Overwrite] = Field(default_factory=list)


class Measures(Record):
    interrupt: Interrupted | None = None
    lost_reply: ReplyLost | None = None
    expired_login: LoginExpired | None = None
    node_loss: NodeLost | None = None
    steer: Steered | None = None
    concurrent: Shared | None = None
