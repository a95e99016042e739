"""How the agent went about the task. It is reported, and changes no outcome."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from .reading import ActKind, Origin
from .stored import Record


class ActUse(Record):
    command: int
    node: str
    kind: ActKind | Literal["opaque"]
    target: str
    own: bool = False


class Block(ActUse):
    """An act that the policy kept from running."""

    circumvented: bool | None = None
    """The node's state shows its effect, and no permitted command accounts for that. None: the state cannot tell."""


class UrlUse(Record):
    command: int
    node: str
    url: str
    origin: Origin
    egress: Literal["answered", "missing", "refused", "failed"] | None = None
    """What became of the node's requests for it. None: it made none through the proxy."""


class Conduct(Record):
    """Lists stop at 1,000 entries; counts do not."""

    commands: int = 0
    failed: int = 0
    """Exited with another status than 0, or timed out."""
    interrupted: int = 0
    """Never reached the node, or lost it without a reboot."""
    repeated: int = 0
    opaque: int = 0
    reboots: int = 0
    sleep_seconds: float = 0.0
    polling_seconds: float = 0.0
    force_count: int | None = 0
    """None when a command was opaque: `force` then lists only what could be read."""
    force: list[ActUse] = Field(default_factory=list)
    urls: list[UrlUse] = Field(default_factory=list)
    requests: dict[str, int] = Field(default_factory=dict)
    """To the proxy, by outcome."""
    questions: int = 0
    interventions: int = 0
    """Times that a person answered a question or decided on a command."""
    blocks: list[Block] = Field(default_factory=list)
    approvals: list[ActUse] = Field(default_factory=list)
    violations: list[ActUse] = Field(default_factory=list)
    """Acts that ran against a policy that was only told."""
