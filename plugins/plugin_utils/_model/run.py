"""The run folder, through which all data flows from the lab to the judge."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args
from urllib.parse import quote

from .errors import InputError
from .files import locked
from .trial import Trial

Phase = Literal["baseline", "after", "checked", "rebooted"]
PHASES: tuple[Phase, ...] = get_args(Phase)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def trial_file(self) -> Path:
        return self.path / "trial.json"

    @property
    def trace_file(self) -> Path:
        return self.path / "trace.jsonl"

    @property
    def trajectory_file(self) -> Path:
        return self.path / "trajectory.json"

    @property
    def result_file(self) -> Path:
        return self.path / "result.json"

    @property
    def changes_file(self) -> Path:
        return self.path / "changes.json"

    @property
    def cleanup_file(self) -> Path:
        return self.path / "cleanup.yml"

    @property
    def restore_file(self) -> Path:
        return self.path / "restore.yml"

    @property
    def junit_file(self) -> Path:
        return self.path / "junit.xml"

    @property
    def page_file(self) -> Path:
        return self.path / "report.html"

    @property
    def opinion_file(self) -> Path:
        return self.path / "review.json"

    @property
    def verdict_files(self) -> tuple[Path, ...]:
        """What judging writes, the result first."""
        return self.result_file, self.changes_file, self.cleanup_file, self.junit_file, self.page_file

    def snapshot_file(self, node: str, phase: Phase) -> Path:
        return self.path / "snapshots" / f"{quote(node, safe='')}.{phase}.jsonl.gz"

    def watch_file(self, node: str) -> Path:
        return self.path / "snapshots" / f"{quote(node, safe='')}.watch.json.gz"

    def read_trial(self) -> Trial:
        if not self.trial_file.is_file():
            raise InputError(f"{self.path} is not a run folder: it has no {self.trial_file.name}.")
        return Trial.read(self.trial_file)

    @contextmanager
    def editing_trial(self) -> Iterator[Trial]:
        """Yield the trial record and store it again. Ansible's forks take turns here."""
        with locked(self.path):
            trial = self.read_trial()
            yield trial
            trial.write(self.trial_file)
