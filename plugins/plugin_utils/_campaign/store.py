"""A campaign's folder while it is being filled. Each step is one rename, so a kill loses and doubles nothing."""

from __future__ import annotations

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .._model.campaign import CampaignFolder, CampaignRecord
from .._model.errors import InputError
from .._model.result import Result
from .._model.run import RunFolder

MOST_ATTEMPTS = 3
_RUNNING = ".running"


@dataclass(frozen=True)
class Attempt:
    """A folder of its own for each try, since the playbook of a killed one may write on for a moment."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name.rpartition(".")[0]

    @property
    def run(self) -> RunFolder:
        return RunFolder(self.path / "run")

    def result(self) -> Result | None:
        try:
            return Result.read(self.run.result_file)
        except InputError:
            return None

    def discard(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def move_to(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.run.path.rename(path)
        self.discard()


class Store(CampaignFolder):
    @contextmanager
    def locked(self) -> Iterator[None]:
        """The kernel drops the lock however the process ends."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            raise InputError(f"Cannot use {self.path} as the campaign's folder: {error.strerror}.") from error
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"Another `aftermath run` is using {self.path}.") from None
            if not self.record_file.exists():
                if any(not name.startswith(".partial-") for name in os.listdir(self.path)):
                    raise InputError(f"{self.path} holds other files. Give a new or empty folder.")
                self.path.chmod(0o700)
            yield
        finally:
            os.close(handle)

    def is_finished(self, trial_id: str) -> bool:
        return self.trial(trial_id).path.exists()

    def open(self, record: CampaignRecord) -> CampaignRecord:
        """Store the plan. An earlier one's finished trials stay in it, and must not have changed their meaning."""
        if self.record_file.exists():
            earlier, digests = self.read_record(), {planned.id: planned.digest for planned in record.plan}
            finished = [planned for planned in earlier.plan if self.is_finished(planned.id)]
            for planned in finished:
                if digests.get(planned.id, planned.digest) != planned.digest:
                    raise InputError(
                        f"The task {planned.task}, the agent {planned.agent}, the policy or 'vars' has changed since "
                        f"their trials in {self.path} were run. Give another folder, or the changed arm another name."
                    )
            for attempt in self.unfinished():
                if any(it.id == attempt.name and it.digest != digests.get(it.id) for it in earlier.plan):
                    attempt.discard()
            dropped = [planned for planned in finished if planned.id not in digests]
            record = record.model_copy(update={"started": earlier.started, "plan": [*dropped, *record.plan]})
        record.write(self.record_file)
        return record

    def begin(self, name: str) -> Attempt:
        attempt = Attempt(self.path / _RUNNING / f"{name}.{secrets.token_hex(4)}")
        attempt.path.mkdir(mode=0o700, parents=True)
        return attempt

    def unfinished(self) -> list[Attempt]:
        return [Attempt(path) for path in sorted(self.path.glob(f"{_RUNNING}/*"))]

    def settle(self, attempt: Attempt, result: Result, *, may_be_last: bool = True) -> bool:
        """File the attempt, and return whether its trial is finished."""
        failed = self.failed_attempts(attempt.name)
        is_last = result.outcome != "error" or (may_be_last and len(failed) + 1 >= MOST_ATTEMPTS)
        attempt.move_to(
            self.trial(attempt.name).path if is_last else self.errors_of(attempt.name) / str(len(failed) + 1)
        )
        return is_last
