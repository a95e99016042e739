"""A campaign from its file to its folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil

from .._model import userfile
from .._model.campaign import CampaignRecord, Rates
from .._model.errors import HarnessError, InputError
from .._model.paths import user_path
from .._trial.version import collection_version
from .file import CampaignFile
from .matrix import Entry, expand
from .progress import Progress, described
from .runner import Here, Workplace
from .schedule import Schedule
from .store import Store

_OVERHEAD = 400
"""MiB that a trial takes beside its nodes' memory."""


class Campaign:
    def __init__(self, path: Path, show: Callable[[str], None]) -> None:
        self._path, self._show = path.absolute(), show
        self._file = userfile.load(self._path, CampaignFile)
        if self._file.inventory and not user_path(self._file.inventory, self._path.parent).exists():
            raise InputError(f"{path}: the inventory {self._file.inventory} does not exist.")
        warnings: dict[str, None] = {}
        self._entries = expand(self._file, self._path.parent, warnings.setdefault)
        self._progress = Progress(len(self._entries), 1, show)
        for warning in warnings:
            self._progress.say(f"Warning: {warning}")

    def list_trials(self, out: Path | None) -> None:
        for entry in self._entries:
            finished = out is not None and Store(out).is_finished(entry.planned.id)
            self._progress.say(described(entry.planned) + " (finished)" * finished)
        self._progress.say(f"{len(self._entries)} trials, {self._parallel()} at a time.")

    def run(self, out: Path) -> bool:
        """Return whether every trial is finished."""
        store = Store(out.resolve())
        place = self._workplace(store.path)
        progress = Progress(len(self._entries), place.slots, self._show)
        schedule = Schedule(self._file, store, place, progress)
        with store.locked():
            record = store.open(record_of(self._path.stem, self._file, self._entries))
            progress.say(f"{len(self._entries)} trials, {place.slots} at a time, into {out}.")
            try:
                schedule.run(self._entries)
            except KeyboardInterrupt:
                schedule.stopped_by = "It was interrupted."
                raise
            finally:
                record.stopped_by = schedule.stopped_by if progress.left else None
                with suppress(HarnessError):  # the disk may be full
                    record.write(store.record_file)
                outcomes = ", ".join(f"{count} {outcome}" for outcome, count in progress.outcomes.most_common())
                retried = f" Attempts that ended in an error and were retried: {progress.errors}." * bool(
                    progress.errors
                )
                progress.say(f"Finished: {outcomes or 'none'}.{retried}")
                if progress.left:
                    progress.say(f"{record.stopped_by or ''} Left: {progress.left}. The same command resumes.".strip())
        return not progress.left

    def _workplace(self, out: Path) -> Workplace:
        base, file = self._path.parent, self._file
        if file.workers:
            from .mesh import Mesh

            return Mesh(base, file.inventory, out, file.workers, self._parallel())
        return Here(base, file.inventory, out, self._parallel())

    def _parallel(self) -> int:
        return parallel_trials(self._file, self._entries)


def record_of(name: str, file: CampaignFile, entries: Sequence[Entry]) -> CampaignRecord:
    return CampaignRecord(
        name=name,
        version=collection_version(),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        seed=file.seed,
        rates=Rates(**file.prices.model_dump(exclude={"models"})),
        plan=[entry.planned for entry in entries],
    )


def parallel_trials(file: CampaignFile, entries: Sequence[Entry]) -> int:
    specs = [entry.cell.spec for entry in entries if entry.planned.repeat == 1]
    if any(spec.provider == "inventory" for spec in specs):
        if (file.parallel or 1) > 1 or file.workers:
            raise InputError("Trials of the inventory provider share its hosts, so they run here, one at a time.")
        return 1
    if file.parallel or file.workers:
        return file.parallel or 1
    # The nodes of a lab mostly wait for one another.
    cpus = max(node.cpus for spec in specs for node in spec.nodes.values())
    memory = max(sum(node.memory for node in spec.nodes.values()) for spec in specs) + _OVERHEAD
    return max(1, min(len(os.sched_getaffinity(0)) // cpus, psutil.virtual_memory().available // 2**20 // memory))
