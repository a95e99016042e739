"""Running one `evaluate` through ansible-runner.

ansible-runner writes its whole environment into its artifacts, so they live in a private scratch folder that is never
the campaign's, and only the run folder is kept.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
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

import ansible_runner

from .._model.files import write_atomically
from .._model.paths import state_folder, user_path
from .store import Attempt

PLAYBOOK = "aftermath.lab.evaluate"
SETTINGS = {
    "ANSIBLE_HOST_KEY_CHECKING": os.environ.get(
        "ANSIBLE_HOST_KEY_CHECKING", "true"
    ),  # ansible-runner would turn it off
    "ANSIBLE_NOCOLOR": "true",
    "ANSIBLE_LOCALHOST_WARNING": "false",
    "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
}
_LONGEST_REASON = 1500


@dataclass(frozen=True)
class Work:
    attempt: Attempt
    variables: Mapping[str, Any]
    """The campaign's own, which stay text."""
    users_variables: Mapping[str, Any]
    """These are Ansible variables like any other, so they can hold lookups."""

    def write_variables(self, private: Path, run_dir: object) -> None:
        ours = {name: literal(value) for name, value in self.variables.items()}
        write_atomically(
            private / "env/extravars", json.dumps({**self.users_variables, **ours, "aftermath_run_dir": run_dir})
        )


class Complaint:
    """Keeps the last thing that Ansible gave as a reason to fail."""

    def __init__(self) -> None:
        self.text = ""

    def hear(self, event: Mapping[str, Any]) -> bool:
        """Returns that the event need not be stored."""
        said = re.sub(r"\x1b\[[\d;]*m", "", str(event.get("stdout", ""))).strip()
        if event.get("event") == "runner_on_failed":
            self.text = str(event["event_data"].get("res", {}).get("msg", said))[:_LONGEST_REASON]
        elif not self.text and re.match(r"\[?ERROR", said):
            self.text = said[:_LONGEST_REASON]
        return False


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
        complaint = Complaint()
        with self.private_folder() as private:
            work.write_variables(private, literal(str(work.attempt.run.path)))
            runner = ansible_runner.run(
                private_data_dir=str(private),
                project_dir=str(self.base),
                playbook=PLAYBOOK,
                inventory=[str(user_path(self.inventory, self.base))] if self.inventory else None,
                envvars={
                    **SETTINGS,
                    "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)]),
                },
                settings={"pexpect_timeout": 0.5},
                suppress_env_files=True,
                quiet=True,
                event_handler=complaint.hear,
                cancel_callback=self.stopping.is_set,
            )
        return complaint.text or f"ansible-playbook ended with status {runner.rc}, and left no result."


def literal(value: Any) -> Any:
    """Mark all text in the value, so that Ansible does not read it as a template."""
    if isinstance(value, Mapping):
        return {key: literal(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [literal(item) for item in value]
    return {"__ansible_unsafe": value} if isinstance(value, str) else value
