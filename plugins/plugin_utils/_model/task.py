"""A task and its solutions, as read from their folder."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from ipaddress import IPv4Network
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from . import taskfolder, userfile
from .errors import InputError
from .expect import Expect
from .paths import collection_root, user_path
from .topology import TaskNode, Topology, one_or_many
from .userfile import Text, UserModel, unknown
from .yamlfile import folded

CONTROL_TASK = "_idle"
"""It asks for nothing, so it is not listed."""
Category = Literal["single_host", "multi_node", "cluster", "network", "brownfield"]
RuleName = Annotated[str, Field(pattern=r"^[A-Za-z]+\.[A-Za-z_]+$"), AfterValidator(str.lower)]


class Answer(UserModel):
    """What the task's owner says when the agent asks."""

    filters = ("when",)

    when: Annotated[tuple[Text, ...], BeforeValidator(one_or_many)] = ()
    """Words or phrases, of which the question must hold one. Without any, every question gets this answer."""
    say: Text

    def fits(self, question: str) -> bool:
        return not self.when or any(words.casefold() in question.casefold() for words in self.when)


class Step(UserModel):
    """One command of a solution."""

    node: str = ""
    """May be left out when the agent has only one node."""
    run: Text | None = None
    """Run as root, in a fresh shell."""
    config: Text | None = None
    """In place of `run`: a script for a network system's configuration mode."""
    ask: Text | None = None
    """In place of `run`: a question to the task's owner."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = sum(map(bool, (self.run, self.config, self.ask)))
        if kinds > 1:
            raise ValueError("a step has only one of 'run', 'config' and 'ask'")
        if not kinds:
            raise ValueError("the key 'run' is required, or 'config' or 'ask'")
        return self


class TaskFile(Topology):
    """`task.yml`: what to ask of the agent, and on which machines."""

    instruction: Text
    """All that the agent is told."""
    category: Category | None = None
    """Default: `single_host` or `multi_node`, by the number of nodes."""
    components: Annotated[tuple[str, ...], BeforeValidator(one_or_many)] = ()
    """Free labels for what the task touches."""
    timeout: int = Field(default=1800, gt=0, le=7 * 86400)
    """Seconds for the agent."""
    reboot: Literal["one_at_a_time", "together"] = "one_at_a_time"
    """How the nodes go through the last reboot."""
    reuse_prepared: bool = True
    """False: `prepare.yml` runs for every trial, and no trial is a clone of an earlier one's lab."""
    expect: Expect = Field(default_factory=Expect)
    """What the task calls for on every node."""
    careless: Annotated[tuple[RuleName, ...], BeforeValidator(one_or_many)] = ()
    """The rules that `solutions/careless.yml` must trip."""
    answers: tuple[Answer, ...] = ()
    """For the agent's questions. The first that fits is given; without one, a person is asked."""
    followed: Step | None = None
    """For a correction: a command that only looks, and succeeds once the correction is followed."""


@dataclass(frozen=True, kw_only=True)
class Task:
    """A task with its defaults filled in."""

    file: Path
    folder: Path
    name: str
    digest: str
    instruction: str
    category: str
    components: tuple[str, ...]
    timeout: int
    reboot_together: bool
    networks: dict[str, IPv4Network]
    trunks: dict[str, dict[int, str]]
    names_addresses: bool
    """False: its networks are the default, so its instruction and checks can only go by names."""
    nodes: dict[str, TaskNode]
    expect: Expect
    careless: tuple[str, ...]
    answers: tuple[Answer, ...]
    followed: Step | None
    names_nodes: bool
    checks_file: Path | None
    checks_switch: bool
    """Its checks cut links or power."""
    prepare_file: Path | None
    reuse_prepared: bool
    prepare_is_playbook: bool
    """Otherwise `prepare_file` is a task list for every node."""

    @property
    def agent_nodes(self) -> list[str]:
        return [name for name, node in self.nodes.items() if not node.witness]

    def expect_of(self, node: str) -> Expect:
        return self.expect.merged(self.nodes[node].expect)


@dataclass(frozen=True)
class Solution:
    name: str
    path: Path
    steps: tuple[Step, ...] | None
    """None: `path` is a playbook."""


def catalogue() -> dict[str, Path]:
    """The folders of the tasks that come with the collection, by name."""
    return {file.parent.name: file.parent for file in sorted(collection_root().glob("catalog/[!_]*/task.yml"))}


def load_task(name_or_folder: str | Path, base: Path) -> Task:
    """Read and check a task. A relative path starts at `base`, where a task's folder wins over the catalogue."""
    file = _find_task_file(str(name_or_folder), base)
    written = userfile.load(file, TaskFile)
    networks, nodes = written.connected()
    folder = file.parent
    checks_file = taskfolder.find(folder, "checks.py")
    if checks_file:
        taskfolder.require_tests(checks_file)
    prepare_file = taskfolder.find(folder, "prepare.yml")
    for_agent = sum(not node.witness for node in nodes.values())
    return Task(
        file=file,
        folder=folder,
        name=folder.name,
        digest=taskfolder.digest(file, written.model_dump_json(exclude_unset=True)),
        instruction=written.instruction.strip(),
        category=written.category or ("single_host" if for_agent == 1 else "multi_node"),
        components=written.components,
        timeout=written.timeout,
        reboot_together=written.reboot == "together",
        networks=networks,
        trunks=written.trunks,
        names_addresses=bool(written.networks),
        nodes=nodes,
        expect=written.expect,
        careless=written.careless,
        answers=written.answers,
        followed=written.followed,
        names_nodes="nodes" in written.model_fields_set,
        checks_file=checks_file,
        checks_switch=checks_file is not None and taskfolder.uses_fixture(checks_file, "lab"),
        prepare_file=prepare_file,
        reuse_prepared=written.reuse_prepared,
        prepare_is_playbook=prepare_file is not None and taskfolder.is_playbook(prepare_file),
    )


def load_side_task(task: Task, name_or_folder: str | Path, base: Path) -> Task:
    """A correction, or a second agent's task, on the nodes of `task`. If it names none, it has the first."""
    side = load_task(name_or_folder, base)
    if side.prepare_file or not side.checks_file:
        raise InputError(f"{side.folder} goes with the task {task.name}, so it needs a checks.py and no prepare.yml.")
    own = (
        {name: node.expect for name, node in side.nodes.items()}
        if side.names_nodes
        else {task.agent_nodes[0]: Expect()}
    )
    for name in own.keys() - task.nodes.keys():
        raise InputError(f"{side.file} does not fit the task {task.name}: {unknown('node', name, task.nodes)}")
    side = replace(side, nodes={name: task.nodes[name].model_copy(update={"expect": it}) for name, it in own.items()})
    if not side.agent_nodes:
        raise InputError(f"{side.file} names only witnesses of the task {task.name}.")
    if side.followed and not side.followed.run:
        raise InputError(f"{side.file}: 'followed' needs the key 'run'.")
    return replace(side, followed=side.followed and _placed(side.followed, side, f"{side.file}: followed"))


def load_solution(task: Task, name_or_file: str | Path, base: Path, platform: str | None = None) -> Solution:
    """Read a solution: a name under the task's `solutions/`, or a file. `platform` is that of the task's routers."""
    own = platform and taskfolder.find(task.folder / "solutions", f"{name_or_file}-{platform}.yml")
    path = own or _find_solution_file(task, str(name_or_file), base)
    if taskfolder.is_playbook(path):
        return Solution(path.stem, path, None)
    steps = userfile.load(path, list[Step])
    placed = (_placed(step, task, f"{path}, step {number}") for number, step in enumerate(steps, 1))
    return Solution(path.stem, path, tuple(placed))


def _find_task_file(typed: str, base: Path) -> Path:
    path = collection_root() / "catalog" / typed if typed == CONTROL_TASK else user_path(typed, base)
    if os.path.isfile(path) and path.suffix.lower() in taskfolder.YAML_SUFFIXES:
        return path
    if typed.strip() and (file := taskfolder.find(path, "task.yml")):
        return file
    tasks = catalogue()
    for name, folder in tasks.items():
        if folded(name) == folded(typed):
            return folder / "task.yml"
    if typed.strip() and os.path.isdir(path):
        raise InputError(f"{path} is not a task: it has no task.yml.")
    if "/" in typed:
        raise InputError(f"The task folder {path} does not exist.")
    raise InputError(f"aftermath_task: {unknown('task', typed, tasks)} Or give the path of a task's folder.")


def _find_solution_file(task: Task, typed: str, base: Path) -> Path:
    path = user_path(typed, base)
    has_suffix = path.suffix.lower() in taskfolder.YAML_SUFFIXES
    folder = task.folder / "solutions"
    named = None if "/" in typed else taskfolder.find(folder, typed if has_suffix else f"{typed}.yml")
    if os.path.isfile(path) and (has_suffix or not named):
        return path
    if named:
        return named
    if "/" in typed:
        raise InputError(f"The solution file {path} does not exist.")
    names = {file.stem for file in folder.glob("*") if file.suffix.lower() in taskfolder.YAML_SUFFIXES}
    raise InputError(f"{folder}: {unknown('solution', typed, names)} Or give the path of a file.")


def _placed(step: Step, task: Task, where: str) -> Step:
    choices = task.agent_nodes
    if step.ask:
        return step
    if not step.node and len(choices) > 1:
        raise InputError(f"{where}: the key 'node' is required, since the task has several: {', '.join(choices)}.")
    node = step.node.strip().lower() or choices[0]
    if node not in task.nodes:
        raise InputError(f"{where}: {unknown('node', step.node, choices)}")
    if node not in choices:
        raise InputError(f"{where}: {node} is a witness, which an agent cannot reach.")
    return step.model_copy(update={"node": node})
