"""Running trials on the nodes of a Receptor mesh, with ansible-runner's transmit, worker and process."""

from __future__ import annotations

import io
import json
import os
import shutil
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import ansible_runner

from .._lab.ansible_run import SETTINGS, Complaint
from .._model.errors import HarnessError, InputError
from .._model.files import write_atomically
from .._model.paths import user_path
from .file import Workers
from .runner import PLAYBOOK, Work, Workplace
from .store import Attempt

LARGEST_PROJECT = 64 * 2**20
_POLL_SECONDS = 1
_ABSENCE_SECONDS = 15
"""For which a worker may be out of the mesh before its trial is given up."""
_VACANCY_SECONDS = 120
"""For which the mesh may be without any worker."""
# Only ansible-runner's artifacts come back from a worker.
# ansible-runner would turn it off.
_CHECKING = {"ANSIBLE_HOST_KEY_CHECKING": os.environ.get("ANSIBLE_HOST_KEY_CHECKING", "true")}
_RUN_DIR = "{{ lookup('ansible.builtin.env', 'AWX_ISOLATED_DATA_DIR') }}/run"
_UNIT_FILE = "unit.json"


class Mesh(Workplace):
    def __init__(self, base: Path, inventory: str | None, campaign: Path, workers: Workers, parallel: int) -> None:
        super().__init__(base, inventory, campaign, parallel * len(workers.nodes))
        self._workers, self._parallel = workers, parallel
        self._files = _project_files(base, campaign)
        self._busy: Counter[str] = Counter()
        self._choosing = threading.Lock()
        if not self._present():
            raise InputError(f"None of the workers is in the mesh with the work type {workers.work_type}.")

    def run(self, work: Work) -> str:
        with self._free_worker() as node:
            if node is None:
                return "The campaign was stopped."
            with self._control() as control:
                unit = control.submit_work(self._workers.work_type, self._payload(work), node=node)["unitid"]
            write_atomically(work.attempt.path / _UNIT_FILE, json.dumps({"node": node, "unit": unit}))
            return self._follow(node, unit, work.attempt)

    def recover(self, attempt: Attempt) -> None:
        with suppress(FileNotFoundError, HarnessError):
            sent = json.loads((attempt.path / _UNIT_FILE).read_text())
            self._follow(sent["node"], sent["unit"], attempt)

    @contextmanager
    def _control(self) -> Iterator[Any]:
        try:
            from receptorctl import ReceptorControl
        except ImportError:
            raise InputError("Workers need the extra `receptor`: pip install 'ansible-aftermath[receptor]'.") from None
        address = self._workers.socket
        try:
            with closing(
                ReceptorControl(address if "://" in address else str(user_path(address, self.base)))
            ) as control:
                yield control
        except (OSError, RuntimeError, ValueError) as error:
            raise HarnessError(f"Receptor, at {address}: {error}") from error

    def _present(self) -> list[str]:
        with self._control() as control:
            status = control.simple_command("status")
        reached = {status["NodeID"], *status["RoutingTable"]}
        able = {
            advertised["NodeID"]
            for advertised in status["Advertisements"]
            if any(it["WorkType"] == self._workers.work_type for it in advertised["WorkCommands"] or ())
        }
        return [node for node in self._workers.nodes if node in reached & able]

    @contextmanager
    def _free_worker(self) -> Iterator[str | None]:
        node, seen = None, time.monotonic()
        while node is None and not self.stopping.is_set():
            if present := self._present():
                seen = time.monotonic()
            elif time.monotonic() - seen > _VACANCY_SECONDS:
                raise HarnessError(f"The mesh has had no worker for {_VACANCY_SECONDS} s.")
            with self._choosing:
                if free := [it for it in present if self._busy[it] < self._parallel]:
                    node = min(free, key=self._busy.__getitem__)
                    self._busy[node] += 1
            self.stopping.wait(0 if node else _POLL_SECONDS)
        try:
            yield node
        finally:
            with self._choosing:
                self._busy[node or ""] -= 1

    def _payload(self, work: Work) -> bytes:
        payload = io.BytesIO()
        payload.name = "payload"
        with self.private_folder() as private:
            (private / "project").mkdir()
            for name in self._files:
                (private / "project" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.base / name, private / "project" / name)
            write_atomically(private / "env/extravars", work.extra_vars(_RUN_DIR))
            write_atomically(private / "env/envvars", json.dumps(SETTINGS | _CHECKING))
            inventory = {"inventory": os.path.join("project", self.inventory)} if self.inventory else {}
            ansible_runner.run(
                streamer="transmit",
                _output=payload,
                private_data_dir=str(private),
                playbook=PLAYBOOK,
                cancel_callback=bool,
                **inventory,
            )
        return payload.getvalue()

    def _follow(self, node: str, unit: str, attempt: Attempt) -> str:
        complaint, ended, lost = Complaint(), threading.Event(), threading.Event()
        with self._control() as control:
            connection, stream = control.get_work_results(unit, return_socket=True, return_sockfile=True)
        watcher = threading.Thread(target=self._watch, args=(node, connection, ended, lost), daemon=True)
        with connection, stream, self.private_folder() as private:
            watcher.start()
            try:
                with suppress(ValueError, EOFError, BadZipFile):  # the stream was cut in its archive
                    ansible_runner.run(
                        streamer="process",
                        _input=stream,
                        private_data_dir=str(private),
                        quiet=True,
                        event_handler=complaint.hear,
                        cancel_callback=bool,
                    )
            finally:
                ended.set()
                watcher.join()
            if (private / "artifacts/run").is_dir() and not attempt.run.path.exists():
                shutil.copytree(private / "artifacts/run", attempt.path / "arriving", dirs_exist_ok=True)
                (attempt.path / "arriving").rename(attempt.run.path)
        # Receptor's copy of the stream holds the worker's environment.
        with suppress(HarnessError), self._control() as control:
            control.simple_command(f"work {'force-release' if lost.is_set() else 'release'} {unit}")
        if lost.is_set():
            return f"The worker {node} left the mesh during the trial."
        return complaint.text or f"The worker {node} ended the trial without a result."

    def _watch(self, node: str, connection: socket.socket, ended: threading.Event, lost: threading.Event) -> None:
        """Receptor waits for a lost node for ever."""
        seen = time.monotonic()
        while not ended.wait(_POLL_SECONDS):
            with suppress(HarnessError):
                seen = time.monotonic() if node in self._present() else seen
            if time.monotonic() - seen > _ABSENCE_SECONDS:
                lost.set()
            if lost.is_set() or self.stopping.is_set():
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


def _project_files(base: Path, campaign: Path) -> list[Path]:
    """What a worker gets: the folder of the campaign's file, without hidden files, results and environments."""
    names, size = [], 0
    for parent, folders, files in os.walk(base):
        here = Path(parent)
        if here == campaign or {"campaign.json", "trial.json", "pyvenv.cfg"} & set(files):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (here / name for name in files if not name.startswith(".") and os.path.isfile(here / name)):
            names.append(path.relative_to(base))
            size += path.stat().st_size + 4096
            if size > LARGEST_PROJECT:
                raise InputError(
                    f"Workers get a copy of {base}, which holds over {LARGEST_PROJECT >> 20} MiB. "
                    "Give the campaign's file a folder of its own."
                )
    return names
