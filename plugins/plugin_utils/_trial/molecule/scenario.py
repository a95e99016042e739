"""The Molecule scenario that this process runs in, and what our playbooks note in its ephemeral folder."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import yaml

from ..._model.errors import InputError
from ..._model.files import write_atomically
from ..._model.result import Result
from ..._model.run import RunFolder
from ..._model.stored import Document


class Note(Document):
    """Which run folder belongs to the instances. The folder outlives them, so it cannot say that itself."""

    kind: Literal["evaluate", "verify"]
    run_dir: Path
    instances: str


@dataclass(frozen=True)
class Scenario:
    name: str
    folder: Path
    ephemeral: Path
    config_file: Path
    state_file: Path

    @classmethod
    def current(cls) -> Scenario | None:
        names = ("SCENARIO_NAME", "SCENARIO_DIRECTORY", "EPHEMERAL_DIRECTORY", "FILE", "STATE_FILE")
        name, *paths = values = [os.environ.get(f"MOLECULE_{name}", "") for name in names]
        return cls(name, *map(Path, paths)) if all(values) else None

    @property
    def inventory_file(self) -> Path:
        """Every step reads this folder, in which Molecule deletes only files of its own."""
        return self.ephemeral / "inventory" / "aftermath.yml"

    @property
    def _note_file(self) -> Path:
        return self.ephemeral / f"aftermath-{quote(self.name, safe='')}.json"

    def config(self) -> dict[str, Any]:
        """molecule.yml with Molecule's defaults."""
        return _read(self.config_file)

    def offer_login(self, lab: str, nodes: list[str]) -> None:
        """These keys can stand in `login_cmd_template`."""
        if path := os.environ.get("MOLECULE_INSTANCE_CONFIG"):
            write_atomically(Path(path), yaml.safe_dump([{"instance": node, "lab": lab} for node in nodes]))

    def remember(self, kind: Literal["evaluate", "verify"], run: RunFolder) -> None:
        Note(kind=kind, run_dir=run.path, instances=self._instances()).write(self._note_file)

    def note(self) -> Note | None:
        """None: neither `baseline` nor `evaluate` has seen these instances."""
        note = Note.read(self._note_file) if self._note_file.exists() else None
        return note if note and note.instances == self._instances() else None

    def fresh_run(self) -> RunFolder | None:
        """The run whose result is about the instances as they are now."""
        note = self.note()
        if not (note and (run := RunFolder(note.run_dir)).result_file.exists()):
            return None
        if note.kind == "evaluate":  # a lab has only one trial
            return run
        # Molecule writes its state at the start of each command, and after each converge.
        started = datetime.fromisoformat(Result.read(run.result_file).setup.started)
        return run if started.timestamp() > self.state_file.stat().st_mtime else None

    def forget_lab(self) -> None:
        for path in (self.inventory_file, self._note_file):
            path.unlink(missing_ok=True)

    def _instances(self) -> str:
        """Molecule's destroy changes this, also when it leaves the ephemeral folder as it is."""
        return str(_read(self.state_file).get("run_uuid"))


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"Cannot read Molecule's {path}.") from error
