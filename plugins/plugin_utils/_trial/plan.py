"""The first stage: check all input, and only then claim the run folder."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from .._analysis.instructions import stored_instruction
from .._lab.provider import load_provider
from .._lab.spec import LabSpec, NodeSpec
from .._model.errors import InputError, present
from .._model.run import RunFolder
from .._model.stored import Record
from .._model.task import Task, catalogue, load_task
from .._model.trial import SECOND_AGENTS, Setup, TaskUsed, Trial, TrialNode
from . import existing, folder, images, inventory, kept
from .casting import Casting, cast, check_policy, described
from .conditions import Arrangement, arrange
from .molecule.scenario import Scenario
from .play import Play, TaskResult
from .variables import FailOn, Variables
from .version import collection_version


class Plan(Record):
    """What the later stages need. It travels as a registered result, so it holds no secret and no task text."""

    run_dir: Path
    spec: LabSpec
    mirrors: images.KnownMirrors
    task: Path | None
    lab: str | None = None
    """A lab that `create` has made and prepared. None: this play makes one."""
    keep: bool = True
    casting: Casting | None = None
    """None: there is only a lab, and no trial."""
    conditions: Arrangement | None = None
    reboot: bool = False
    prove: bool = False
    fail_on: FailOn = "never"

    @property
    def run(self) -> RunFolder:
        return RunFolder(self.run_dir)

    def load_task(self) -> Task:
        return load_task(present(self.task), self.run_dir)

    def all_tasks(self) -> list[Task]:
        """With the correction and the second agent's, if there are any."""
        task, arranged = self.load_task(), self.conditions
        others = (arranged.load_correction(task), arranged.load_second_task(task)) if arranged else ()
        return [task, *filter(None, others)]

    def tasks_in_force(self) -> dict[str, Task]:
        """Once the agent has ended: what is asked for, by what the ids of its checks start with."""
        task = self.load_task()
        if not self.conditions:
            return {"": task}
        second = self.conditions.load_second_task(task)
        return {"": self.conditions.task_in_force(task, self.run.trace_file)} | (
            {SECOND_AGENTS: second} if second else {}
        )


def plan_trial(play: Play, in_inventory: Mapping[str, str] | None = None) -> TaskResult:
    """`in_inventory` has the lab of each host that is in `aftermath_nodes` already."""
    scenario = Scenario.current()
    variables = Variables(play.variables)
    lab = kept.for_trial(variables, in_inventory or {})
    typed_task = variables.text("aftermath_task") or (lab and lab.task)
    typed_task = typed_task or variables.required("aftermath_task", next(iter(catalogue())))
    task = load_task(typed_task, play.base)
    casting, agent = cast(play, variables, task, lab.spec if lab else None)
    policy = casting.load_policy()
    keep, fail_on = variables.flag("aftermath_keep"), variables.fail_on()
    keep |= bool(lab) and not variables.is_given("aftermath_keep")
    if scenario and not variables.is_given("aftermath_fail_on"):
        fail_on = "medium"  # a scenario is a test
    waivers, noise = variables.waivers(play.base), variables.noise(play.base)
    knowledge = variables.knowledge(play.base, play.collection_paths)
    if lab:
        lab.check_fits(variables, task)
        own = [node for node in lab.spec.nodes if (in_inventory or {}).get(node) == lab.id]
        inventory.refuse_diversions(play, own)
        inventory.refuse_collisions(play, [node for node in lab.spec.nodes if node not in own])
    spec, mirrors = (lab.spec, None) if lab else _checked_lab(play, variables, task)
    provider = load_provider(spec.provider)
    reboot = variables.flag("aftermath_reboot")
    if provider.machines == "existing":
        reboot &= variables.is_given("aftermath_reboot")
        existing.note_needs(spec, task, casting.login, reboot=reboot)
    prove = variables.prove(stays=keep or provider.machines == "existing", reboot=reboot)
    if policy and casting.policy:
        check_policy(policy, casting.policy, play, task, can_fork=provider.can_fork and images.can_fork(spec, task))
    conditions = arrange(play, variables, task, casting, provider)
    trial = Trial(
        kind="evaluate",
        setup=Setup(
            version=collection_version(),
            started=datetime.now(UTC).isoformat(timespec="milliseconds"),
            task=TaskUsed(name=task.name, digest=task.digest, instruction=stored_instruction(task.instruction)),
            agent=agent,
            policy=described(policy) if policy else None,
            conditions=conditions.described if conditions else None,
            seed=conditions.seed if conditions else None,
            provider=spec.provider,
            machines=provider.machines,
            restart=provider.restart(spec) if reboot else None,
        ),
        fingerprint_key=secrets.token_hex(32),
        nodes={
            name: TrialNode(
                expect=task.expect_of(name), waivers=waivers, noise=noise, knowledge=knowledge, witness=node.witness
            )
            for name, node in task.nodes.items()
        },
    )
    if provider.machines != "existing":
        _note_topology(trial, task)
    run_dir = folder.choose(variables.text("aftermath_run_dir"), play.base, f"{task.name}-{agent.name}")
    folder.claim_for_trial(RunFolder(run_dir), trial)
    if scenario:
        scenario.remember("evaluate", RunFolder(run_dir))
    plan = Plan(
        run_dir=run_dir,
        spec=spec,
        mirrors=mirrors,
        task=task.file,
        lab=lab.id if lab else None,
        keep=keep,
        casting=casting,
        conditions=conditions,
        reboot=reboot,
        prove=prove,
        fail_on=fail_on,
    )
    return {"changed": True, "plan": plan.model_dump(mode="json")}


def _note_topology(trial: Trial, task: Task) -> None:
    trial.networks = {name: str(network) for name, network in task.networks.items()}
    for name, node in task.nodes.items():
        trial.nodes[name].addresses = {network: str(it) if it else None for network, it in node.networks.items()}


def plan_lab(play: Play) -> TaskResult:
    variables = Variables(play.variables)
    typed_task = variables.text("aftermath_task")
    task = load_task(typed_task, play.base) if typed_task else None
    if load_provider(variables.required("aftermath_provider", "qemu").lower()).machines == "existing":
        raise InputError("The hosts of the inventory provider exist already, so there is no lab to create.")
    spec, mirrors = _checked_lab(play, variables, task)
    scenario, label = Scenario.current(), f"{task.name}-lab" if task else "lab"
    if scenario:  # its aftermath_run_dir is for the steps that give a verdict
        run_dir = folder.choose(None, scenario.ephemeral, label)
    else:
        run_dir = folder.choose(variables.text("aftermath_run_dir"), play.base, label)
    folder.claim(run_dir, inventory.FILE_NAME)
    plan = Plan(run_dir=run_dir, spec=spec, mirrors=mirrors, task=task.file if task else None)
    return {"changed": True, "plan": plan.model_dump(mode="json")}


def _checked_lab(play: Play, variables: Variables, task: Task | None) -> tuple[LabSpec, images.KnownMirrors]:
    if variables.text("aftermath_lab"):
        raise InputError("aftermath_lab names a lab for evaluate or destroy; this playbook makes a new one.")
    name = variables.required("aftermath_provider", "qemu").lower()
    provider = load_provider(name)
    image = variables.required("aftermath_image", "debian12")
    if provider.builds_images:
        image = images.locate(image, play.base)
    if task:
        provider.check_task(task)
        routers = variables.names("aftermath_router")
        if provider.builds_images and any(node.role == "router" for node in task.nodes.values()):
            routers = [images.locate(router, play.base, "aftermath_router") for router in routers]
        spec = LabSpec.for_task(task, image=image, routers=routers, provider=name)
        for node_name, node in spec.nodes.items():
            if node.image != image and provider.builds_images:
                node.image = images.locate(node.image, task.folder, f"{task.file}: nodes.{node_name}.image")
    else:
        spec = LabSpec(provider=name, nodes={"node1": NodeSpec(image=image)})
    spec.settings = provider.read_settings(variables.value(f"aftermath_{name}"), play.base)
    if provider.runs_playbooks:
        needs = {"reboot": variables.flag("aftermath_reboot"), "addresses": bool(task and task.names_addresses)}
        spec.settings |= {"collection_paths": list(play.collection_paths), "needs": needs}
    inventory.refuse_diversions(play)
    if provider.machines == "existing":
        existing.check(play, variables, spec)
    else:
        inventory.refuse_collisions(play, spec.nodes)
    if provider.builds_images:
        images.fit(spec)
    provider.check(spec)
    return spec, images.check_sources(play, {node.image for node in spec.nodes.values() if provider.builds_images})
