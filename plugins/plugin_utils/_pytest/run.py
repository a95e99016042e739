"""What the `aftermath` fixture gives a test. What could not be observed fails the test, and is never an empty list."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from .._model.errors import InputError
from .._model.finding import Finding
from .._model.ledger import Entry, Ledger
from .._model.result import Outcome, Result
from .._model.run import RunFolder
from .._report.terminal import printable


class Change(Entry):
    node: str


@dataclass(frozen=True, repr=False)
class Run:
    _result: Result
    _ledger: Ledger
    _node: str | None = None

    @classmethod
    def read(cls, folder: Path) -> Run:
        run = RunFolder(folder)
        result = Result.read(run.result_file)
        if result.outcome == "error":
            raise InputError(printable(f"The run in {folder} ended in an error: {result.error}"))
        return cls(result, Ledger.read(run.changes_file))

    def on(self, host: Any) -> Run:
        """`host` is a name, or testinfra's host."""
        name = host if isinstance(host, str) else host.backend.hostname
        if name not in self._ledger.nodes:
            pytest.fail(f"The run has no host {name!r}. It has: {', '.join(self._ledger.nodes)}.", pytrace=False)
        return Run(self._result, self._ledger, name)

    @property
    def outcome(self) -> Outcome:
        return self._result.outcome

    @property
    def findings(self) -> list[Finding]:
        nodes = self._observed_nodes()
        return [finding for finding in self._result.findings if finding.node in nodes and not finding.let_through]

    @property
    def changes(self) -> list[Change]:
        ledgers = {node: self._ledger.nodes[node] for node in self._observed_nodes()}
        if crowded := [node for node, ledger in ledgers.items() if ledger.omitted]:
            pytest.fail(f"{crowded[0]} has more changes than the run lists.", pytrace=False)
        return [Change(node=node, **dict(entry)) for node, ledger in ledgers.items() for entry in ledger.changes]

    def _observed_nodes(self) -> list[str]:
        nodes = [self._node] if self._node else list(self._ledger.nodes)
        for gap in self._result.gaps:
            if gap.node and self._node in (None, gap.node):
                pytest.fail(printable(f"Could not observe {gap.subject} on {gap.node}: {gap.reason}"), pytrace=False)
        return nodes

    def __repr__(self) -> str:
        return f"<aftermath: {self.outcome}>"
