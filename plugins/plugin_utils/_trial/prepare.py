"""Runs a task's `prepare.yml` in an `ansible-playbook` of its own.

There the inventory holds only the lab, so `hosts: all` cannot reach the user's machines, and the file's variables,
handlers and failures stay out of the trial's own plays.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from .._analysis.redaction import redact
from .._lab.location import LAB_MARK, lab_path
from .._lab.provider import load_provider
from .._model.errors import HarnessError
from .._model.files import write_atomically
from .._model.task import Task
from .._model.topology import NODES_GROUP
from .._report.terminal import printable
from .._supervisor.client import LabClient
from . import inventory
from .agent import create_login
from .folder import timed
from .lab import write_inventory
from .plan import Plan
from .play import Play, TaskResult

_MAX_REASON = 1500
_SETTINGS = {
    "ANSIBLE_FORCE_COLOR": "false",
    "ANSIBLE_NOCOLOR": "true",
    "ANSIBLE_NOCOWS": "true",
    "ANSIBLE_STDOUT_CALLBACK": "ansible.builtin.default",
    "ANSIBLE_CALLBACK_RESULT_FORMAT": "json",
    "ANSIBLE_CALLBACK_FORMAT_PRETTY": "false",
    "ANSIBLE_VERBOSITY": "0",
    "ANSIBLE_INVENTORY_ENABLED": "yaml",
    "ANSIBLE_CACHE_PLUGIN": "memory",
    "ANSIBLE_RETRY_FILES_ENABLED": "false",
    "ANSIBLE_HOST_PATTERN_MISMATCH": "error",  # a play that matches no node must not pass for done
    "ANSIBLE_ANY_ERRORS_FATAL": "true",
}


def prepare(play: Play, plan: Plan, lab: LabClient) -> TaskResult:
    task = plan.load_task() if plan.task else None
    is_ours = load_provider(plan.spec.provider).machines != "existing"
    login = plan.casting.login if plan.casting and is_ours else None
    unprepared = task and task.prepare_file and not plan.lab
    if not task or not (unprepared or login):
        return {"skipped": True, "msg": "There is nothing to prepare."}
    if unprepared:
        _play(play, plan, lab, task)
    if login:
        create_login(lab, login, task.agent_nodes)
    return {"changed": True}


def _play(play: Play, plan: Plan, lab: LabClient, task: Task) -> None:
    assert task.prepare_file
    scratch = lab_path(lab.id) / "prepare"  # goes away with the lab
    write_inventory(plan, lab, scratch / inventory.FILE_NAME)
    # Ansible would read the task's real path as a template.
    (scratch / "task").symlink_to(task.folder)
    playbook = task.prepare_file if task.prepare_is_playbook else _wrap(task.prepare_file, scratch)
    environment = {
        **_without_ansible_runner(os.environ),
        **_SETTINGS,
        "ANSIBLE_COLLECTIONS_PATH": os.pathsep.join(play.collection_paths),
        "ANSIBLE_ROLES_PATH": os.pathsep.join([str(scratch / "task" / "roles"), *play.role_paths]),
        "ANSIBLE_LOCAL_TEMP": str(scratch / "tmp"),
        "PYTHONDONTWRITEBYTECODE": "1",
        LAB_MARK: lab.id,
    }
    command = [sys.executable, "-P", "-m", "ansible", "playbook", "-i", scratch / inventory.FILE_NAME, playbook]
    with timed(plan.run, "prepare"):
        status, output = _run(play, [*map(str, command), f"--forks={len(plan.spec.nodes)}"], environment)
    if status:
        raise HarnessError(f"{task.prepare_file} failed: {_reason(output)}")


def _without_ansible_runner(environment: Mapping[str, str]) -> dict[str, str]:
    """Its callback takes over Ansible's output as soon as it is found, and would report into the outer job."""
    kept = {name: value for name, value in environment.items() if name != "AWX_ISOLATED_DATA_DIR"}
    folders = kept.pop("ANSIBLE_CALLBACK_PLUGINS", "").split(os.pathsep)
    others = os.pathsep.join(folder for folder in folders if not os.path.exists(f"{folder}/awx_display.py"))
    return kept | ({"ANSIBLE_CALLBACK_PLUGINS": others} if others else {})


def _wrap(task_list: Path, scratch: Path) -> Path:
    tasks = [{"ansible.builtin.import_tasks": f"task/{task_list.name}"}]
    playbook = scratch / "playbook.yml"
    write_atomically(playbook, json.dumps([{"hosts": NODES_GROUP, "gather_facts": False, "tasks": tasks}]))
    return playbook


def _run(play: Play, command: list[str], environment: dict[str, str]) -> tuple[int, str]:
    lines = []
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment,
        cwd=play.base,
        text=True,
        errors="replace",
    ) as process:
        assert process.stdout
        try:
            for line in process.stdout:
                lines.append(line)
                if heading := re.match(r"TASK \[(.*)\] \*+$", line):
                    play.show(f"prepare: {printable(redact(heading[1]))}")
        except BaseException:
            process.terminate()
            raise
    return process.returncode, "".join(lines)


def _reason(output: str) -> str:
    """The last task that failed and what it said, or else Ansible's own complaint."""
    reason = re.split(r"^(?:\[ERROR\]:|ERROR!) ", output, maxsplit=1, flags=re.MULTILINE)[-1]
    for section in re.split(r"^(?=TASK \[|RUNNING HANDLER \[)", output, flags=re.MULTILINE):
        if failures := re.findall(r"^(?:fatal|failed): \[(.*?)\].*? => (\{.*)", section, flags=re.MULTILINE):
            node, result = failures[-1]
            reason = f"{section.splitlines()[0].rstrip('* ')} on {node}: {_message(result)}"
    return redact(reason).strip()[:_MAX_REASON]


def _message(result: str) -> str:
    try:
        fields = json.loads(result)
    except ValueError:
        return result
    return " ".join(str(fields[key]) for key in ("msg", "reason", "stderr", "censored") if fields.get(key)) or result
