"""A campaign's folder: what was planned, and where each trial's run is."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from .errors import InputError
from .run import RunFolder
from .stored import Document, Record


class Planned(Record):
    """One cell of the matrix, in one of its repeats. Each axis has the name that the campaign's file gives it."""

    id: str
    task: str
    agent: str
    image: str
    provider: str
    policy: str | None = None
    condition: str | None = None
    router: str | None = None
    """None for a task without routers."""
    repeat: int
    category: str
    components: list[str]
    nodes: int
    """Without witnesses."""
    digest: str
    """Of the task, the agent's settings, the policy and the variables. A resumed trial must have the same."""


class Rates(Record):
    """In US dollars. None: not stated, so that cost is not known."""

    machine_hour: float | None = None
    """For one node."""
    human_hour: float | None = None
    minutes_per_intervention: float = 5


class CampaignRecord(Document):
    """`campaign.json`."""

    name: str
    version: str
    started: str
    """ISO 8601, UTC."""
    seed: int
    rates: Rates = Field(default_factory=Rates)
    plan: list[Planned]
    """In the order in which they are run."""
    stopped_by: str | None = None
    """Why the latest `aftermath run` left trials undone."""


@dataclass(frozen=True)
class CampaignFolder:
    """A trial is finished when, and only when, its run folder is under `trials/`. It gets there by one rename."""

    path: Path

    @property
    def record_file(self) -> Path:
        return self.path / "campaign.json"

    def read_record(self) -> CampaignRecord:
        if not self.record_file.is_file():
            raise InputError(f"{self.path} is not a campaign's folder: it has no {self.record_file.name}.")
        return CampaignRecord.read(self.record_file)

    def trial(self, trial_id: str) -> RunFolder:
        """Once it exists it has a `result.json`. After an error, that may be all it has."""
        return RunFolder(self.path / "trials" / trial_id)

    def errors_of(self, trial_id: str) -> Path:
        """Holds a run folder for each attempt that ended in `error` and was not the last: `1`, `2` and so on."""
        return self.path / "errors" / trial_id

    def failed_attempts(self, trial_id: str) -> list[RunFolder]:
        return [
            RunFolder(path) for path in sorted(self.errors_of(trial_id).glob("[0-9]*"), key=lambda it: int(it.name))
        ]

    def control(self, name: str) -> RunFolder:
        """An idle run on one image and provider. It is no trial."""
        return RunFolder(self.path / "controls" / name)

    def controls(self) -> list[RunFolder]:
        return [RunFolder(path) for path in sorted(self.path.glob("controls/*"))]
