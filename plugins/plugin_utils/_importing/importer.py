"""Finding tasks in a folder, and writing each as one of ours."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from itertools import takewhile
from math import ceil
from pathlib import Path

from .._model import userfile
from .._model.errors import InputError
from .._model.task import TaskFile, load_solution, load_task
from . import containers, expecting, grading, infraset
from .config import Config
from .draft import Draft
from .shell import Context
from .source import Source, other_keys

MAX_FOLDERS = 100_000

_CANARY = re.compile(r"\s*(?:<!--|#).*canary", re.IGNORECASE)


def find_tasks(folder: Path) -> list[Path]:
    if not os.path.isdir(folder):
        raise InputError(f"{folder} is not a folder.")
    found = []
    for count, (parent, folders, files) in enumerate(os.walk(folder)):
        if count >= MAX_FOLDERS:
            raise InputError(f"{folder} holds more than the limit of {MAX_FOLDERS} folders.")
        is_task = "task.toml" in map(str.lower, files)
        folders[:] = [] if is_task else sorted(name for name in folders if not name.startswith("."))
        if is_task:
            found.append(Path(parent))
    if not found:
        raise InputError(f"{folder} holds no task of Harbor or InfraSet: there is no task.toml in it or below it.")
    return found


def import_task(folder: Path, target: Path) -> Draft:
    if os.path.lexists(target):
        raise InputError(f"{target} exists already. Name another place with --out.")
    try:
        draft = _read(Source(folder))
        userfile.parse({"instruction": draft.instruction, **draft.settings}, TaskFile, folder)
        _write(draft, target, folder)
    except OSError as error:
        raise InputError(f"Cannot import {folder}: {error.filename or target}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"Cannot import {folder}: a name or a value in it is not UTF-8.") from error
    return draft


def _read(source: Source) -> Draft:
    config = source.toml(source.need("task.toml"), Config)
    environment = config.environment
    if config.steps:
        raise InputError(f"{source.folder} has several steps, and a task of Aftermath has one instruction.")
    if environment.os.lower() != "linux":
        raise InputError(f"{source.folder} is for {environment.os}, and only tasks for Linux can be imported.")
    lines = source.text(source.need("instruction.md")).split("\n")
    canary = list(takewhile(_CANARY.match, lines))
    definition = source.find(*infraset.FILES)
    origin = f"the {'InfraSet' if definition else 'Harbor'} task {source.folder.name}"
    draft = Draft(origin, "\n".join(lines[len(canary) :]).strip(), canary=[it.lstrip("# ") for it in canary])
    if not draft.instruction:
        raise InputError(f"The instruction.md of {source.folder} is empty.")
    if config.agent.timeout_sec:
        draft.settings["timeout"] = ceil(config.agent.timeout_sec)

    if definition:
        node, context = infraset.add_nodes(source, draft, definition), Context(environment.workdir or "/root")
        for_containers = environment.model_fields_set - {
            "network_mode",
            "allow_internet",
            *(environment.model_extra or ()),
        }
        draft.note_all("Left out of task.toml", (f"environment.{key}" for key in sorted(for_containers)))
    else:
        node, context = containers.MAIN, containers.add_nodes(source, draft, environment)
    grading.add_check(source, draft, config, node, context)
    grading.add_solution(source, draft, config, node, context)
    expecting.add_expect(draft, context.workdir)
    _name_the_rest(draft, config, context.changed({}, config.agent.user))
    draft.note_all("Files that are not used", source.unused())
    return draft


def _name_the_rest(draft: Draft, config: Config, agent: Context) -> None:
    environment = config.environment
    for key, what in (("gpus", "a GPU"), ("tpu", "a TPU"), ("mcp_servers", "MCP servers of its own")):
        if getattr(environment, key):
            draft.missing.append(f"The task gives the agent {what}, which a lab does not.")
    if not agent.is_root:
        draft.notes.append(f"The agent works as root, and not as {agent.user}.")
    if environment.allow_internet and environment.network_mode == "public":
        draft.notes.append("The task had the internet. A lab has only its package mirrors, or see aftermath_egress.")
    else:
        draft.notes.append("The task limits the network. A lab has its package mirrors, or see aftermath_egress.")
    draft.note_all("Left out of task.toml", other_keys(config))


def _write(draft: Draft, target: Path, folder: Path) -> None:
    """Only what loads reaches `target`."""
    with tempfile.TemporaryDirectory() as name:
        staged = Path(name)
        for part, content in draft.all_files().items():
            (staged / part).parent.mkdir(exist_ok=True)
            (staged / part).write_bytes(content)
        try:
            task = load_task(staged, staged)
            if "solutions/reference.yml" in draft.files:
                load_solution(task, "reference", staged)
        except InputError as error:
            raise InputError(f"Cannot import {folder}: {str(error).replace(f'{staged}/', 'the new ')}") from error
        target.mkdir(parents=True)
        try:
            for entry in staged.iterdir():
                shutil.move(entry, target)
        except BaseException:
            shutil.rmtree(target, ignore_errors=True)
            raise
