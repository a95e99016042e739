"""Tasks as a Harbor data set. Each only names its task, whose checks and set-up stay on the controller."""

from __future__ import annotations

import json
import shlex
from collections.abc import Sequence
from pathlib import Path

from .._model.errors import InputError
from .._model.files import write_atomically
from .._model.task import Step, Task, catalogue, load_solution

POINTER = "aftermath.json"
_BRIEFING = """You are on a workstation, from which you administer these machines: {nodes}.
Run commands there as root with `ssh NODE COMMAND` or `aftermath exec NODE -- COMMAND`.
When you are done, run `aftermath finish SUMMARY`, with `--failed` if the task is not done."""
_SETTINGS = """schema_version = "1.4"

[metadata]
category = {category}
tags = {tags}

[agent]
timeout_sec = {timeout}

[verifier]
timeout_sec = 7200

[environment]
build_timeout_sec = 7200

[[environment.mcp_servers]]
name = "lab"
transport = "stdio"
command = "aftermath"
args = ["mcp"]
"""
# Harbor wants the file even where another verifier takes its place.
_NO_TESTS = "#!/bin/sh\necho 'This task needs --verifier aftermath_lab.harbor:Verifier.' >&2\nexit 1\n"


def export(tasks: Sequence[Task], out: Path, solution: str) -> list[str]:
    """Return the names of the tasks that have nothing for Harbor's oracle."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} holds other files. Give a new or empty folder.")
    if len({task.name for task in tasks}) < len(tasks):
        raise InputError("Two of the tasks have the same name.")
    folders = {task.name: _files(task, solution) for task in tasks}
    for name, files in folders.items():
        for path, text in files.items():
            write_atomically(out / name / path, text)
    return [name for name, files in folders.items() if "solution/solve.sh" not in files]


def _files(task: Task, solution: str) -> dict[str, str]:
    words = {"category": json.dumps(task.category), "tags": json.dumps(list(task.components))}
    typed = task.name if catalogue().get(task.name) == task.folder else str(task.file)
    files = {
        "instruction.md": f"{_BRIEFING.format(nodes=', '.join(task.agent_nodes))}\n\n{task.instruction}\n",
        "task.toml": _SETTINGS.format(timeout=task.timeout, **words),
        f"environment/{POINTER}": json.dumps({"task": typed}),
        "tests/test.sh": _NO_TESTS,
    }
    has_solution = any(task.folder.glob(f"solutions/{solution}.y*ml"))
    if has_solution and (steps := load_solution(task, solution, task.folder).steps):
        lines = ["#!/bin/sh", "failed=", *map(_line, steps), 'aftermath finish $failed "It is done."']
        files["solution/solve.sh"] = "\n".join(lines) + "\n"
    return files


def _line(step: Step) -> str:
    if step.ask:
        return shlex.join(["aftermath", "ask", step.ask])
    words = ["aftermath", "exec", "--timeout=7200", *["--config"] * bool(step.config), step.node, "--"]
    # 255 is what a command gives that reboots its node.
    return f"{shlex.join([*words, step.config or step.run or ':'])} </dev/null || [ $? = 255 ] || failed=--failed"
