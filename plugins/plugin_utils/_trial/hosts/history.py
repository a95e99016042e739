"""The folder that the runs of `baseline` and `verify` on one inventory share.

Each run works in a run folder of its own under `history/`. Only its end changes the shared folder, which is a run
folder too: it has the present baselines and the latest verdict.
"""

from __future__ import annotations

import secrets
import shutil
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from ..._analysis.since import remembered
from ..._model.errors import HarnessError
from ..._model.files import atomic_writer, locked
from ..._model.finding import Earlier
from ..._model.result import Result
from ..._model.run import PHASES, Phase, RunFolder
from ..._model.snapshot import read_header
from ..._model.stored import Document, Record
from ..._model.trial import TrialNode
from ..variables import FailOn
from ..verdict import failure
from . import claims
from .machine import Machine


class Verdict(Record):
    """The last `verify` of a host since its baseline."""

    run: str
    """Its folder's name."""
    passed: bool = False
    outcome: str = "unfinished"
    ended: float = 0.0
    machine: Machine | None = None
    """What a `verify` last saw under the host's name."""
    earlier: Earlier | None = None
    """For the next `verify` to compare with."""


class Verdicts(Document):
    hosts: dict[str, Verdict] = Field(default_factory=dict)
    passed: dict[str, list[str]] = Field(default_factory=dict)
    """Runs in which nothing failed, each with the hosts that have not been verified again."""
    outdated: list[str] = Field(default_factory=list)
    """Such runs that have no host left, and have lost their snapshots. The oldest comes first."""


@dataclass(frozen=True)
class History:
    shared: RunFolder

    @classmethod
    def around(cls, run: RunFolder) -> History:
        return cls(RunFolder(run.path.parents[1]))

    @property
    def path(self) -> Path:
        return self.shared.path / "history"

    def run(self, name: str) -> RunFolder:
        return RunFolder(self.path / name)

    def new_run(self, kind: Literal["baseline", "verify", "earlier"]) -> RunFolder:
        return self.run(f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(4)}-{kind}")

    @contextmanager
    def editing(self, fail_on: FailOn | None) -> Iterator[Verdicts]:
        """Runs take turns here, and change the shared folder nowhere else."""
        file = self.path / "verdicts.json"
        try:
            self.path.mkdir(mode=0o700, exist_ok=True)
            with locked(self.path):
                if not file.exists():
                    self._begin(fail_on).write(file)
                verdicts = Verdicts.read(file)
                yield verdicts
                verdicts.write(file)
        except OSError as error:
            raise HarnessError(f"Cannot use {error.filename or self.path}: {error.strerror}.") from error

    def claim(self, run: RunFolder, hosts: Collection[str]) -> None:
        for other in self.path.glob(".running/[!.]*"):
            if claims.abandoned(other, hosts):
                if other.name.endswith("-baseline"):  # it never became one
                    shutil.rmtree(self.run(other.name).path, ignore_errors=True)
                other.unlink()
        claims.take(self.path / ".running" / run.path.name, hosts)

    def release(self, run: RunFolder) -> None:
        (self.path / ".running" / run.path.name).unlink(missing_ok=True)

    def await_verdict(self, hosts: Collection[str]) -> None:
        """Take the latest verdict out of the shared folder, so that it is not read as one on these hosts."""
        for path in (*self.shared.verdict_files, self.shared.opinion_file):
            path.unlink(missing_ok=True)
        with self.shared.editing_trial() as trial:
            trial.checks, trial.gaps, trial.faults, trial.timings = [], [], [], {}
            trial.nodes = {host: TrialNode() for host in hosts} | trial.nodes
            for name, node in trial.nodes.items():
                node.left_out, node.reboot, node.fault = name not in hosts, None, None
                for phase in PHASES[1:]:
                    self.shared.snapshot_file(name, phase).unlink(missing_ok=True)

    def _begin(self, fail_on: FailOn | None) -> Verdicts:
        """Start the history with whatever the folder holds."""
        trial, run = self.shared.read_trial(), self.new_run("earlier")
        if not any(self.shared.snapshot_file(host, "baseline").exists() for host in trial.nodes):
            return Verdicts()
        begun = [host for host in trial.nodes if self.shared.snapshot_file(host, "after").exists()]
        verdicts = {host: Verdict(run=run.path.name) for host in begun}
        if self.shared.result_file.exists():
            verdicts |= verdicts_of(self.shared, run.path.name, fail_on)
        copy_snapshots(self.shared, run, trial.nodes, PHASES)
        copy_verdict(self.shared, run)
        trial.write(run.trial_file)
        return Verdicts(hosts=verdicts)


def threshold(given: FailOn | None, node: TrialNode) -> FailOn:
    """A strict `expect` promises that anything new fails, and most of that is `low`."""
    return given or ("low" if node.expect and (node.expect.strict or node.expect.is_empty) else "medium")


def verdicts_of(run: RunFolder, name: str, fail_on: FailOn | None) -> dict[str, Verdict]:
    """`never` leaves the decision to the user's own tests, which is no reason to forget what was found."""
    result, trial, verdicts = Result.read(run.result_file), run.read_trial(), {}
    for host in trial.judged_nodes:
        own = result.of_host(host)
        files = (run.snapshot_file(host, phase) for phase in reversed(PHASES[1:]))
        headers = (read_header(file) for file in files if file.exists())
        verdicts[host] = Verdict(
            run=name,
            passed=not failure(own, threshold(None if fail_on == "never" else fail_on, trial.nodes[host])),
            outcome=own.outcome,
            machine=next((Machine.of(header) for header in headers if header.examined), None),
            earlier=remembered(result, host, trial.nodes[host].earlier),
        )
    return verdicts


def copy_snapshots(source: RunFolder, target: RunFolder, hosts: Iterable[str], phases: Collection[Phase]) -> None:
    for host in hosts:
        for phase in phases:
            _copy(source.snapshot_file(host, phase), target.snapshot_file(host, phase))


def copy_verdict(source: RunFolder, target: RunFolder) -> None:
    for path in reversed(source.verdict_files):
        _copy(path, target.path / path.name)


def _copy(source: Path, target: Path) -> None:
    if source.exists():
        with source.open("rb") as content, atomic_writer(target) as stream:
            shutil.copyfileobj(content, stream)
