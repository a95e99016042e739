"""Proving tasks: a small campaign for each, whose results are held against what the task says of itself."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._model import userfile
from .._model.errors import InputError
from .._model.result import Result
from .._model.task import Task, load_solution, load_task
from .._trial.images import router_platform
from .._trial.variables import Variables
from .campaign import parallel_trials, record_of
from .file import CampaignFile
from .matrix import Entry, expand
from .progress import Progress
from .proof import flaw
from .runner import Here
from .schedule import Schedule
from .store import Store

_NAME = "validate"


@dataclass
class Proof:
    task: Task
    entries: dict[str, Entry] = field(default_factory=dict)
    refusal: str | None = None
    """Why none of its trials can run."""
    flaws: dict[str, str | None] = field(default_factory=dict)
    """By each trial that has run."""
    runs: dict[str, Path] = field(default_factory=dict)

    @property
    def holds(self) -> bool:
        return not self.refusal and self.flaws.keys() == self.entries.keys() and not any(self.flaws.values())


class Validation:
    def __init__(self, tasks: Sequence[str], settings: Mapping[str, Any], show: Callable[[str], None]) -> None:
        """`settings` are keys of a campaign's file."""
        self._base, self._show = Path.cwd(), show
        self._settings = {key: value for key, value in settings.items() if value is not None}
        if str(self._settings.get("providers")).strip().lower() == "inventory":
            raise InputError("Validating would give three solutions root on your own hosts. Use a lab's provider.")
        self._file = self._campaign(list(dict.fromkeys(tasks)), "nop")
        self.proofs = [self._plan(typed, alone=len(tasks) == 1) for typed in self._file.tasks]
        names = [proof.task.name for proof in self.proofs]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"Two of the tasks are called {twice}. Validate them one at a time.")

    def run(self, out: Path) -> None:
        """The references go first: while one fails, its task's other trials would say little."""
        store = Store(out.resolve())
        entries = [entry for proof in self.proofs for entry in proof.entries.values()]
        if not entries:
            return
        with store.locked():
            self._drop_what_proves_nothing(store)
            store.open(record_of(_NAME, self._file, entries))
            self._round(store, [proof.entries["reference"] for proof in self.proofs if proof.entries])
            sound = [proof for proof in self.proofs if proof.flaws.get("reference", "not run") is None]
            self._round(store, [entry for it in sound for arm, entry in it.entries.items() if arm != "reference"])

    def _campaign(self, tasks: list[str], agents: object) -> CampaignFile:
        given = {key: value for key, value in self._settings.items() if value is not None}
        return userfile.parse({**given, "tasks": tasks, "agents": agents}, CampaignFile, "the options")

    def _plan(self, typed: str, *, alone: bool) -> Proof:
        proof = Proof(load_task(typed, self._base))
        try:
            entries = expand(self._campaign([typed], self._agents(proof.task)), self._base, self._show)
        except InputError as error:
            cause = error.__cause__ or error
            if alone:
                raise InputError(str(cause)) from error
            proof.refusal = str(cause)
        else:
            proof.entries = {entry.planned.agent: entry for entry in entries}
        return proof

    def _agents(self, task: Task) -> dict[str, object]:
        if not task.checks_file:
            raise InputError(f"The task {task.name} has no checks.py, so nothing can prove it.")
        if not task.careless:
            raise InputError(f"{task.file} must list under 'careless' the rules that its careless solution trips.")
        chosen = {f"aftermath_{name}": self._settings.get(f"{name}s") for name in ("router", "provider")}
        platform = router_platform(task, Variables({name: it for name, it in chosen.items() if it}), self._base)
        folder = task.folder / "solutions"
        solutions = {name: load_solution(task, name, folder, platform) for name in ("reference", "careless")}
        own = {name for name, it in solutions.items() if it.name.lower() == f"{name}-{platform}"}
        if own == {"reference"}:
            self._show(f"The task {task.name} has no careless-{platform}.yml, so its careless trial is left out.")
            del solutions["careless"]
        return {"nop": "nop"} | {
            name: {"agent": "playbook" if it.steps is None else "replay", "solution": str(it.path)}
            for name, it in solutions.items()
        }

    def _drop_what_proves_nothing(self, store: Store) -> None:
        """In a folder that was used before, a trial stands only if it passed and its task is unchanged."""
        if not store.record_file.exists():
            return
        if (record := store.read_record()).name != _NAME:
            raise InputError(f"{store.path} holds the campaign {record.name}. Give another folder.")
        digests = {planned.id: planned.digest for planned in record.plan}
        for proof in self.proofs:
            self._read(store, proof)
            for arm, entry in proof.entries.items():
                if proof.flaws.get(arm) or digests.get(entry.planned.id) != entry.planned.digest:
                    shutil.rmtree(store.trial(entry.planned.id).path, ignore_errors=True)
                    shutil.rmtree(store.errors_of(entry.planned.id), ignore_errors=True)
                    proof.flaws.pop(arm, None)

    def _round(self, store: Store, entries: list[Entry]) -> None:
        if not entries:
            return
        place = Here(self._base, None, store.path, parallel_trials(self._file, entries))
        schedule = Schedule(self._file, store, place, Progress(len(entries), place.slots, self._show))
        schedule.run(entries)
        if schedule.stopped_by:
            self._show(schedule.stopped_by)
        for proof in self.proofs:
            self._read(store, proof)

    def _read(self, store: Store, proof: Proof) -> None:
        for arm, entry in proof.entries.items():
            if store.is_finished(entry.planned.id):
                run = store.trial(entry.planned.id)
                proof.flaws[arm], proof.runs[arm] = flaw(arm, Result.read(run.result_file), proof.task), run.path
