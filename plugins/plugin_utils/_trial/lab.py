"""The stages that create, keep and destroy a lab."""

from __future__ import annotations

import multiprocessing
import os
import shlex
import time
from collections.abc import Sequence
from pathlib import Path

from .._lab import prepared
from .._lab.images import BuiltImage
from .._lab.location import lab_path
from .._lab.provider import load_provider
from .._model import vault
from .._model.errors import AftermathError, InputError
from .._model.paths import user_path
from .._model.trial import ImageUsed
from .._report.terminal import printable
from .._supervisor.client import LabClient
from . import existing, image_noise, images, inventory, kept, reuse
from .folder import timed
from .molecule.scenario import Scenario
from .plan import Plan
from .play import Play, TaskResult
from .variables import Variables


def provide_images(play: Play, plan: Plan) -> TaskResult:
    if plan.lab or not load_provider(plan.spec.provider).builds_images:
        return {"changed": False, "images": {}}
    with timed(plan.run, "image"):
        built, changed = images.ensure(play, plan.spec, plan.mirrors)
    return {"changed": changed, "images": {name: image.model_dump(mode="json") for name, image in built.items()}}


def create(play: Play, plan: Plan, built: dict[str, object]) -> TaskResult:
    """The lab ends with `ansible-playbook`, however that ends, unless `keep` has given it a lease."""
    if plan.lab:
        return _take_over(plan, LabClient(plan.lab))
    mirrors, egress = images.sources(play, plan.mirrors)
    playbook = multiprocessing.parent_process()
    key = reuse.key_of(play, plan, [built, egress.reveal()])

    def launch(entry: Path | None) -> LabClient:
        return LabClient.launch(
            plan.spec,
            {name: BuiltImage.model_validate(image) for name, image in built.items()},
            mirrors=mirrors,
            egress=egress,
            logins=existing.logins(play, plan.spec),
            owner=playbook.pid if playbook else os.getpid(),
            label=plan.task.parent.name if plan.task else "",
            progress=lambda step: play.show(printable(step)),
            environment=vault.as_environment() if load_provider(plan.spec.provider).runs_playbooks else {},
            prepared=entry,
        )

    with timed(plan.run, "launch"):
        entry = prepared.find(key) if key else None
        try:
            lab = launch(entry)
        except AftermathError as error:
            if not entry:
                raise
            play.show(printable(f"The prepared lab did not start, so it is prepared anew. {error}"))
            prepared.discard(entry)
            lab = launch(None)
    try:
        return _describe(plan, lab, egress.mode) | {"reuse_as": key}
    except BaseException:
        lab.destroy()  # the play never learns its id
        raise


def _take_over(plan: Plan, lab: LabClient) -> TaskResult:
    lab.keep()  # the lease must not end during the trial
    kept.use_up(lab.id)
    return _describe(plan, lab, kept.read(lab.id).egress)


def _describe(plan: Plan, lab: LabClient, egress_mode: str) -> TaskResult:
    info = lab.info()
    if plan.casting:
        with plan.run.editing_trial() as trial:
            trial.setup.accelerator = info.accelerator
            trial.setup.egress = egress_mode if load_provider(info.provider).proxy_url else None
            for node, image in info.images.items():
                trial.setup.images[node] = ImageUsed(name=image.name, digest=image.digest)
                trial.nodes[node].direct_boot = image.direct_boot
                trial.nodes[node].image_noise = image_noise.rules_in(image.folder)
    return {"changed": True, "id": lab.id}


def write_inventory(plan: Plan, lab: LabClient, path: Path) -> None:
    inventory.write(path, lab.id, _groups(plan))


def _groups(plan: Plan) -> dict[str, list[str]]:
    nodes = plan.load_task().nodes if plan.task else {}
    return {name: list(nodes[name].groups) if nodes else [] for name in plan.spec.nodes}


def _put_on_record(play: Play, plan: Plan, lab: LabClient) -> None:
    if plan.casting:
        kept.use_up(lab.id)
    kept.KeptLab(
        id=lab.id,
        spec=plan.spec,
        groups=_groups(plan),
        task=plan.task,
        task_digest=plan.load_task().digest if plan.task else None,
        egress=images.sources(play, plan.mirrors)[1].mode,
        shaped_by=kept.shaping(Variables(play.variables)),
    ).store()
    if scenario := Scenario.current():
        write_inventory(plan, lab, scenario.inventory_file)
        scenario.offer_login(lab.id, list(plan.spec.nodes))


def keep(play: Play, plan: Plan, lab: LabClient) -> TaskResult:
    path = plan.run_dir / inventory.FILE_NAME
    write_inventory(plan, lab, path)
    if not plan.lab:
        _put_on_record(play, plan, lab)
    expires = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(lab.keep()))
    play.show(
        f"Lab {lab.id} stays up until {expires}.\n"
        f"  Use it:     ansible -i {printable(shlex.quote(str(path)))} all -a uptime\n"
        f"  Destroy it: ansible-playbook aftermath.lab.destroy -e aftermath_lab={lab.id}"
    )
    return {"changed": True, "inventory": str(path)}


def release_folder(plan: Plan) -> TaskResult:
    """Let a folder in which no lab came to be serve the next try."""
    (plan.run_dir / inventory.FILE_NAME).unlink(missing_ok=True)
    return {"changed": True}


def destroy(labs: Sequence[str]) -> TaskResult:
    existed = [lab for lab in labs if lab_path(lab).exists()]
    for lab in existed:
        LabClient(lab).destroy()
    scenario = Scenario.current()
    if scenario and scenario.inventory_file.exists() and inventory.labs_in(scenario.inventory_file) <= set(labs):
        scenario.forget_lab()
    return {"changed": bool(existed)}


def find(play: Play, in_inventory: Sequence[str]) -> TaskResult:
    """The labs that the user means: the one named, else the scenario's, the run folder's or the inventory's."""
    variables = Variables(play.variables)
    if lab := variables.text("aftermath_lab"):
        return {"labs": [lab]}
    if scenario := Scenario.current():  # its first destroy has no lab yet, and other labs are not its own
        file = scenario.inventory_file
        return {"labs": sorted(inventory.labs_in(file)) if file.exists() else []}
    if run_dir := variables.text("aftermath_run_dir"):
        return {"labs": sorted(inventory.labs_in(user_path(run_dir, play.base) / inventory.FILE_NAME))}
    if in_inventory:
        return {"labs": sorted(set(in_inventory))}
    raise InputError(
        "Say which lab to destroy: give its inventory with -i, its aftermath_run_dir, "
        "or its id as aftermath_lab. `aftermath labs` lists the ids."
    )
