from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._importing.importer import import_task
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_task
from support.foreign import foreign_task


@dataclass
class Imported:
    folder: Path
    notes: str
    missing: str

    @property
    def task(self):
        return load_task(self.folder, self.folder)

    @property
    def prepare(self):
        return yaml.safe_load((self.folder / "prepare.yml").read_text())

    @property
    def scripts(self):
        return [file.read_text() for file in sorted(self.folder.glob("files/*.sh"))]


@pytest.fixture
def imported(tmp_path):
    def run(base, changes=None):
        draft = import_task(foreign_task(tmp_path / "theirs", base, changes), tmp_path / "ours")
        return Imported(tmp_path / "ours", "\n".join(draft.notes), "\n".join(draft.missing))

    return run
