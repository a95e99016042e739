"""The interface of a probe: a script for the node, and a parser that fills in one kind of state."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from .._model.device import SYSTEMS, System
from .._model.knowledge import Knowledge
from .._model.snapshot import Header, Snapshot
from .._model.state import Package, State
from .._model.tree import Tree
from .marks import Marker
from .session import Answers


@dataclass
class Look:
    """What is known while a snapshot is being taken."""

    header: Header
    marker: Marker
    earlier: Snapshot | None
    """This node's previous snapshot in the run."""
    thorough: bool
    """False around the reboot, where only lasting state is compared."""
    in_lab: bool = False
    """A lab's node is the same machine, whatever the agent does to its ids."""
    knowledge: Knowledge = field(default_factory=Knowledge.built_in)
    utc_offset: int = 0
    probed_at: float = 0.0
    """When the probes' shell started, by the node's clock."""
    tree: Tree = field(default_factory=lambda: Tree({}))
    """Scripts see the listing alone; parsers see content too."""
    touched: list[str] = field(default_factory=list)
    """Paths that are new, gone or stamped anew since they were last read."""
    answers: Answers = field(default_factory=Answers)

    @property
    def system(self) -> System | None:
        """The network operating system that the node runs."""
        return next((name for name in SYSTEMS if name in self.header.systems), None)

    def touched_below(self, *prefixes: str) -> list[str]:
        return [path for path in self.touched if path.startswith(prefixes)]

    def must_ask_again(self, kind: str, *sources: str) -> bool:
        """False when the previous snapshot saw this kind of state, and the files that it follows from are the same."""
        return not (self.earlier and self.earlier.saw(kind)) or bool(self.touched_below(*sources))

    def earlier_packages(self, manager: str) -> dict[str, Package]:
        packages = self.earlier.state.packages if self.earlier else {}
        return {name: package for name, package in packages.items() if package.manager == manager}


class Owned(NamedTuple):
    """The files of one package."""

    package: str
    paths: Iterable[str]
    unpacked: float
    """A file whose ctime is no later is as the package manager left it."""


@dataclass(frozen=True)
class Probe:
    kinds: tuple[str, ...]
    """The fields of `State` that count as unseen when it fails."""
    parse: Callable[[Look, State], None]
    script: str | Callable[[Look], str] = ""
    owned: Callable[[Look], Iterable[Owned]] | None = None
    """For a package manager: the packages whose lists of files have changed."""
    early: bool = False
    """Parsed before any file is read, so that the secrets which it finds are masked in every text."""
    warm_up: str = ""
    """Run once before the baseline, when looking has an effect of its own, such as loading a kernel module."""
