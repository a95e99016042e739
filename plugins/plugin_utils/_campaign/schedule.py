"""Working through a campaign's plan."""

from __future__ import annotations

import errno
import os
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import UTC, datetime
from typing import Any, TypeVar

from .._analysis.redaction import redact
from .._model.errors import AftermathError, InputError
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trial import Setup
from .._trial.version import collection_version
from . import controls
from .file import CampaignFile
from .matrix import MOST_TRIALS, Entry
from .progress import Progress
from .runner import Work, Workplace
from .store import MOST_ATTEMPTS, Attempt, Store

T = TypeVar("T")

_LEAST_ROOM = 16 * 2**20
_FULL = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))
_DISK_IS_FULL = "The disk is full."


class Schedule:
    def __init__(self, campaign: CampaignFile, store: Store, place: Workplace, progress: Progress) -> None:
        self.stopped_by: str | None = None
        self._campaign, self._store, self._place, self._progress = campaign, store, place, progress
        deadline = campaign.deadline
        self._deadline = deadline.timestamp() if isinstance(deadline, datetime) else deadline and time.time() + deadline

    def run(self, entries: Sequence[Entry]) -> None:
        """Run those that are not finished. On Ctrl-C, end those that are running and raise."""
        self._place.clear()
        with ThreadPoolExecutor(self._place.slots) as pool:
            try:
                self._recover(pool, entries)
                waiting = [entry for entry in entries if not self._store.is_finished(entry.planned.id)]
                noisy = self._run_controls(pool, waiting)
                quiet = [entry for entry in waiting if not controls.controls_of(entry.cell) & noisy]
                self._work_through(pool, quiet, self._start_trial, self._end_trial)
                if noisy and not self.stopped_by:
                    self.stopped_by = f"An image is not quiet: {', '.join(sorted(it.label for it in noisy))}."
            except (OSError, AftermathError) as error:
                if not any(words in str(error) for words in _FULL):
                    raise
                self.stopped_by = _DISK_IS_FULL
            finally:
                self._place.stopping.set()
                pool.shutdown()
                self._place.clear()

    def _recover(self, pool: ThreadPoolExecutor, entries: Sequence[Entry]) -> None:
        """Take over what a killed run had completed, and count what is there."""
        ids, attempts = {entry.planned.id for entry in entries}, self._store.unfinished()
        list(pool.map(self._place.recover, attempts))
        for attempt in attempts:
            result = attempt.result()
            # An error may be only the kill's doing.
            if (
                result
                and result.outcome != "error"
                and attempt.name in ids
                and not self._store.is_finished(attempt.name)
            ):
                self._store.settle(attempt, result)
            attempt.discard()
        for trial_id in ids:
            for run in self._store.failed_attempts(trial_id):
                self._count(run, finished=False)
            if self._store.is_finished(trial_id):
                self._count(self._store.trial(trial_id), finished=True)

    def _count(self, run: RunFolder, *, finished: bool) -> None:
        try:
            result = Result.read(run.result_file)
        except InputError as error:
            self._progress.say(str(error))
            result = _error(str(error))
        self._progress.count(result, finished=finished)

    def _work_through(
        self,
        pool: ThreadPoolExecutor,
        items: Iterable[T],
        start: Callable[[T], Work],
        end: Callable[[T, Attempt, Result], bool],
    ) -> None:
        """An item for which `end` returns false is tried again, after the others."""
        waiting = deque(items)
        running: dict[Future[str], tuple[T, Attempt]] = {}
        while True:
            while waiting and len(running) < self._place.slots and self._may_start():
                work = start(item := waiting.popleft())
                running[pool.submit(self._place.run, work)] = item, work.attempt
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                item, attempt = running.pop(future)
                reason = future.result()
                if not (result := attempt.result()):
                    result = _error(reason)
                    result.write(attempt.run.result_file)
                if any(words in (result.error or "") for words in _FULL):
                    self.stopped_by = _DISK_IS_FULL
                if not end(item, attempt, result):
                    waiting.append(item)

    def _may_start(self) -> bool:
        budget = self._campaign.budget
        if budget is not None and self._progress.cost >= budget:
            self.stopped_by = f"The budget of ${budget:g} is spent."
        elif self._deadline is not None and time.time() >= self._deadline:
            self.stopped_by = "The deadline has passed."
        elif shutil.disk_usage(self._store.path).free < _LEAST_ROOM:
            self.stopped_by = _DISK_IS_FULL
        return not self.stopped_by

    def _work(self, name: str, variables: dict[str, Any]) -> Work:
        return Work(self._store.begin(name), {**variables, "aftermath_fail_on": "never"}, self._campaign.vars)

    def _start_trial(self, entry: Entry) -> Work:
        self._progress.started(entry.planned)
        # Each repeat draws anew, and every agent meets the same draw.
        seed = self._campaign.seed * MOST_TRIALS + entry.planned.repeat
        return self._work(entry.planned.id, {**entry.cell.variables, "aftermath_seed": seed})

    def _end_trial(self, entry: Entry, attempt: Attempt, result: Result) -> bool:
        finished = self._store.settle(attempt, result, may_be_last=self.stopped_by != _DISK_IS_FULL)
        self._progress.ended(entry.planned, result, finished=finished)
        return finished

    def _run_controls(self, pool: ThreadPoolExecutor, waiting: Sequence[Entry]) -> set[controls.Control]:
        """Return those that did not come out quiet."""
        noisy = {it for it in controls.needed(entry.cell for entry in waiting) if not self._was_quiet(it)}
        tries = dict.fromkeys(noisy, 0)

        def start(control: controls.Control) -> Work:
            tries[control] += 1
            return self._work(f"control-{control.name}", control.variables(self._place.base))

        def end(control: controls.Control, attempt: Attempt, result: Result) -> bool:
            shutil.rmtree(self._store.control(control.name).path, ignore_errors=True)
            attempt.move_to(self._store.control(control.name).path)
            noise = controls.noise_in(result)
            self._progress.say(f"Control of {control.label} on {control.provider}: {noise or 'quiet'}")
            if not noise:
                noisy.discard(control)
            return result.outcome != "error" or tries[control] >= MOST_ATTEMPTS

        self._work_through(pool, sorted(noisy), start, end)
        return noisy

    def _was_quiet(self, control: controls.Control) -> bool:
        file = self._store.control(control.name).result_file
        return file.exists() and not controls.noise_in(Result.read(file))


def _error(reason: str) -> Result:
    setup = Setup(version=collection_version(), started=datetime.now(UTC).isoformat(timespec="milliseconds"))
    return Result(outcome="error", error=redact(reason), setup=setup)
