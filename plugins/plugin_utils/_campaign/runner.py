"""Running one `evaluate` through ansible-runner. Only the run folder is kept."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._lab import ansible_run
from .._model.paths import state_folder, user_path
from .store import Attempt

PLAYBOOK = "aftermath.lab.evaluate"


@dataclass(frozen=True)
class Work:
    attempt: Attempt
    variables: Mapping[str, Any]
    """The campaign's own, which stay text."""
    users_variables: Mapping[str, Any]
    """These are Ansible variables like any other, so they can hold lookups."""

    def extra_vars(self, run_dir: object) -> bytes:
        ours = {name: ansible_run.literal(value) for name, value in self.variables.items()}
        return json.dumps({**self.users_variables, **ours, "aftermath_run_dir": run_dir}).encode()


class Workplace(ABC):
    """Where trials run. Its methods are called from several threads."""

    def __init__(self, base: Path, inventory: str | None, campaign: Path, slots: int) -> None:
        self.base, self.inventory, self.slots = base, inventory, slots
        self.stopping = threading.Event()
        self._scratch = state_folder() / "campaigns" / hashlib.sha256(os.fsencode(campaign)).hexdigest()[:16]

    @abstractmethod
    def run(self, work: Work) -> str:
        """Fill the attempt's run folder, and return why, should it then hold no result."""

    def recover(self, attempt: Attempt) -> None:  # noqa: B027
        """Fetch what an attempt went on to produce after the campaign was killed."""

    def clear(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    @contextmanager
    def private_folder(self) -> Iterator[Path]:
        self._scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)


class Here(Workplace):
    """The playbook runs on a terminal of ansible-runner's, and so ends, with its lab, when this process does."""

    def run(self, work: Work) -> str:
        variables = work.extra_vars(ansible_run.literal(str(work.attempt.run.path)))
        inventory = ["-i", str(user_path(self.inventory, self.base))] if self.inventory else []
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
        with self.private_folder() as private:
            complaint = ansible_run.run(
                [*inventory, PLAYBOOK],
                cwd=self.base,
                scratch=private,
                environment={"PATH": path},
                variables=variables,
                is_cancelled=self.stopping.is_set,
            )
        return complaint.text if complaint else "ansible-playbook left no result."
