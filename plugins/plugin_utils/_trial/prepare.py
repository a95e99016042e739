"""Runs a task's `prepare.yml` in an `ansible-playbook` of its own.

There the inventory holds only the lab, so `hosts: all` cannot reach the user's machines, and the file's variables,
handlers and failures stay out of the trial's own plays.
"""

from __future__ import annotations

import json
import os
import socket
import time
from pathlib import Path

from .._lab import ansible_run, prepared
from .._lab.location import LAB_MARK, lab_path
from .._lab.provider import load_provider
from .._model.errors import HarnessError, present
from .._model.files import write_atomically
from .._model.task import Task
from .._model.topology import NODES_GROUP
from .._report.terminal import printable
from .._supervisor.client import LabClient
from . import inventory, reuse
from .agent import create_login
from .folder import timed
from .lab import write_inventory
from .plan import Plan
from .play import Play, TaskResult

_SETTINGS = {
    "ANSIBLE_INVENTORY_ENABLED": "yaml",
    "ANSIBLE_CACHE_PLUGIN": "memory",
    "ANSIBLE_HOST_PATTERN_MISMATCH": "error",  # a play that matches no node must not pass for done
    "ANSIBLE_ANY_ERRORS_FATAL": "true",
    "PYTHONDONTWRITEBYTECODE": "1",
}


def prepare(play: Play, plan: Plan, lab: LabClient, key: str | None) -> TaskResult:
    """`key` is that under which the prepared lab may be kept."""
    task = plan.load_task() if plan.task else None
    is_ours = load_provider(plan.spec.provider).machines != "existing"
    login = plan.casting.login if plan.casting and is_ours else None
    unprepared = task and task.prepare_file and not plan.lab
    caller = plan.casting.socket if plan.casting else None
    if not task or not (unprepared or login or caller):
        return {"skipped": True, "msg": "There is nothing to prepare."}
    if unprepared and lab.info().prepared:
        _note_clone(play, plan)
    elif unprepared:
        started, notes = time.time(), lab_path(lab.id) / "prepare.notes"
        _play(play, plan, lab, task, notes if key else None)
        if key and not prepared.find(key) and (why_not := _save(plan, lab, key, notes, started)):
            play.show(printable(f"prepare: Each trial runs this play anew, since {why_not}."))
    if login:
        create_login(lab, login, task.agent_nodes)
    if caller:
        _await_caller(caller, lab, task)
    return {"changed": True}


def _note_clone(play: Play, plan: Plan) -> None:
    play.show("prepare: The lab is a clone of one that was prepared earlier.")
    if plan.casting:
        with plan.run.editing_trial() as trial:
            trial.setup.cloned = True


def _save(plan: Plan, lab: LabClient, key: str, notes: Path, started: float) -> str | None:
    with timed(plan.run, "prepare"):
        try:
            record = reuse.record_of(notes, lab_path(lab.id), started)
        except prepared.NotKeptError as error:
            return str(error)
        return lab.save_prepared(key, json.dumps(record.model_dump()).encode())


def _await_caller(address: str, lab: LabClient, task: Task) -> None:
    """What its harness does to the nodes until it answers is part of the baseline."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(address)
            connection.sendall(json.dumps({"lab": lab.id, "nodes": task.agent_nodes}).encode() + b"\n")
            connection.recv(1)
    except OSError as error:
        raise HarnessError(f"No caller listens at {address}: {error.strerror or error}.") from error


def _play(play: Play, plan: Plan, lab: LabClient, task: Task, notes: Path | None) -> None:
    file, scratch = present(task.prepare_file), lab_path(lab.id) / "prepare"  # goes away with the lab
    write_inventory(plan, lab, scratch / inventory.FILE_NAME)
    # Ansible would read the task's real path as a template.
    (scratch / "task").symlink_to(task.folder)
    playbook = file if task.prepare_is_playbook else _wrap(file, scratch)
    environment = {
        **_SETTINGS,
        "ANSIBLE_COLLECTIONS_PATH": os.pathsep.join(play.collection_paths),
        "ANSIBLE_ROLES_PATH": os.pathsep.join([str(scratch / "task" / "roles"), *play.role_paths]),
        "ANSIBLE_LOCAL_TEMP": str(scratch / "tmp"),
        LAB_MARK: lab.id,
    }
    with timed(plan.run, "prepare"):
        complaint = ansible_run.run(
            ["-i", scratch / inventory.FILE_NAME, f"--forks={len(plan.spec.nodes)}", playbook],
            cwd=play.base,
            scratch=scratch,
            environment=environment,
            on_task=lambda name: play.show(f"prepare: {printable(name)}"),
            notes=notes,
        )
    if complaint:
        raise HarnessError(f"{file} failed: {complaint}")


def _wrap(task_list: Path, scratch: Path) -> Path:
    tasks = [{"ansible.builtin.import_tasks": f"task/{task_list.name}"}]
    playbook = scratch / "playbook.yml"
    write_atomically(playbook, json.dumps([{"hosts": NODES_GROUP, "gather_facts": False, "tasks": tasks}]))
    return playbook
