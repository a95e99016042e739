"""The fixture `lab`: what a disruptive check can do to a node from outside."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .._model.errors import HarnessError, NodeUnreachableError
from .._supervisor.client import LabClient
from .backend import BrokenNodeError, Nodes, UnusableNodeError


class Switches:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._cut: set[tuple[str, str]] = set()
        self._off: set[str] = set()

    def cut_link(self, node: str, network: str) -> None:
        """Pull the node's cable to a network. The node sees its carrier go."""
        with self._lab() as lab:
            lab.set_link(node, network, up=False)
        self._cut.add((node, network))

    def restore_link(self, node: str, network: str) -> None:
        with self._lab() as lab:
            lab.set_link(node, network, up=True)
        self._cut.discard((node, network))

    def power_off(self, node: str) -> None:
        """Without warning: what the node has not written to its disk is lost."""
        if node in self._nodes.down and node not in self._off:
            raise self._nodes.blame(node, f"{node} is down.")
        with self._lab() as lab:
            lab.set_power(node, on=False)
        self._off.add(node)
        self._nodes.disrupted.add(node)
        self._nodes.down.add(node)

    def power_on(self, node: str) -> None:
        """Return when the node has started. If it does not, the check is false."""
        self._off.discard(node)
        try:
            with self._lab() as lab:
                lab.set_power(node, on=True)
        except NodeUnreachableError as error:
            raise (UnusableNodeError if node in self._nodes.witnesses else BrokenNodeError)(str(error)) from error
        self._nodes.disrupted.discard(node)
        self._nodes.down.discard(node)

    def undo(self) -> None:
        """So that the next check starts with a whole lab."""
        for node, network in sorted(self._cut):
            self.restore_link(node, network)
        for node in sorted(self._off):
            with suppress(BrokenNodeError, UnusableNodeError):
                self.power_on(node)

    @contextmanager
    def _lab(self) -> Iterator[LabClient]:
        if not (self._nodes.disrupting and isinstance(self._nodes.lab, LabClient)):
            raise TypeError("only a check that is marked disruptive can cut a link or the power")
        try:
            yield self._nodes.lab
        except HarnessError as error:
            self._nodes.fault = str(error)
            raise
