"""A testinfra backend over the lab's control channel. It needs only a shell on the node."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from testinfra.backend.base import BaseBackend, CommandResult
from testinfra.host import Host

from .._lab.completed import Completed
from .._model.errors import AftermathError, NodeHiddenError, NodeUnreachableError
from .._supervisor.client import LabClient
from .relay import Relay

COMMAND_TIMEOUT = 120.0
CUT_OFF = Completed(255, b"", b"The node went down.")


class BrokenNodeError(Exception):
    """A node that was in the agent's hands is down or hangs, so the check is false."""


class UnusableNodeError(Exception):
    """A node is down through no fault of the agent, so the check cannot tell."""


@dataclass
class Nodes:
    """A lab's nodes, and what has happened to them during one run of the checks."""

    lab: LabClient | Relay
    names: list[str]
    witnesses: list[str]
    down: set[str]
    disrupting: bool = False
    """The current check may take nodes down."""
    fault: str | None = None
    """A failure of the harness. It is noted here because a check might catch the exception."""
    testinfra_calls: list[FrameType] = field(default_factory=list)
    """The calls into testinfra that asked a node something during the current check."""
    disrupted: set[str] = field(default_factory=set)

    @property
    def disposable(self) -> bool:
        return not isinstance(self.lab, Relay)

    def hosts(self) -> dict[str, Host]:
        hosts = {name: Host(NodeBackend(name, self)) for name in self.names}
        for host in hosts.values():
            host.backend.set_host(host)
        return hosts

    def run(self, node: str, command: str, timeout: float) -> Completed:
        self.testinfra_calls.extend(filter(in_testinfra, _stack()))
        if node in self.down:
            raise self.blame(node, f"{node} is down.")
        try:
            completed = self.lab.run(node, command, timeout=timeout)
        except NodeHiddenError as error:
            raise UnusableNodeError(str(error)) from error
        except NodeUnreachableError as error:
            if self.disrupting and node not in self.disrupted:
                self.disrupted.add(node)
                return CUT_OFF
            self.down.add(node)
            raise self.blame(node, str(error)) from error
        except AftermathError as error:
            self.fault = str(error)
            raise
        if completed.timed_out:
            raise BrokenNodeError(f"A command on {node} did not end within {timeout:g} s: {command}")
        return completed

    def blame(self, node: str, problem: str) -> Exception:
        if node in self.disrupted:
            return UnusableNodeError(f"{problem} A disruptive check took it down.")
        if node in self.witnesses:
            return UnusableNodeError(problem)
        return BrokenNodeError(problem)


class NodeResult(CommandResult):  # type: ignore[misc]
    def __repr__(self) -> str:
        """This ends up in the verdict, as the reason why an assertion failed."""
        output = (self.stderr or self.stdout).strip()
        said = f": {output}" if output else ""
        return f"<{self.backend.decode(self.command)} on {self.backend.hostname} exited {self.rc}{said}>"


class NodeBackend(BaseBackend):  # type: ignore[misc]
    NAME = "aftermath"

    def __init__(self, name: str, nodes: Nodes) -> None:
        super().__init__(name)
        self._nodes = nodes

    def run(self, command: str, *args: str, timeout: float = COMMAND_TIMEOUT, **_: Any) -> CommandResult:
        command = self.get_command(command, *args)
        completed = self._nodes.run(self.hostname, command, timeout)
        return NodeResult(self, completed.status, self.encode(command), completed.stdout, completed.stderr)

    def get_encoding(self) -> str:
        """testinfra's own way is to ask Python on the node."""
        return "utf-8"

    def decode(self, data: bytes) -> str:
        return data.decode(errors="replace")


def in_testinfra(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("testinfra.")


def _stack() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame:
        yield frame
        frame = frame.f_back
