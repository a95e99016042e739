"""The stages that the roles can name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .._model.errors import InputError
from .._supervisor.client import LabClient
from . import agent, checks, evidence, images, lab, plan, prepare, reboot, verdict
from .hosts import plan as hosts
from .hosts.baseline import keep_baselines
from .hosts.verify import keep_verdict
from .interruption import unwinding_with_playbook
from .play import Play, TaskResult

STAGES: dict[str, Callable[..., TaskResult]] = {
    "plan_trial": plan.plan_trial,
    "plan_lab": plan.plan_lab,
    "build_image": images.build_image,
    "provide_images": lab.provide_images,
    "create": lab.create,
    "prepare": prepare.prepare,
    "hand_over": agent.hand_over,
    "scrub": agent.scrub,
    "check": checks.check,
    "reboot": reboot.reboot,
    "watch_authors": evidence.watch_authors,
    "watch_use": evidence.watch_use,
    "prove": evidence.prove,
    "keep": lab.keep,
    "release_folder": lab.release_folder,
    "find_labs": lab.find,
    "destroy": lab.destroy,
}
STAGES_WITHOUT_LAB: dict[str, Callable[..., TaskResult]] = {
    "plan_hosts": hosts.plan_hosts,
    "read_host": hosts.read_host,
    "open_run": hosts.open_run,
    "keep_baselines": keep_baselines,
    "keep_verdict": keep_verdict,
    "judge": verdict.write_result,
    "report": verdict.report,
}
_READERS: dict[str, Callable[[Any], object]] = {
    "plan": plan.Plan.model_validate,
    "inspection": hosts.Inspection.model_validate,
    "lab": LabClient,
}


def run_stage(play: Play, name: str, arguments: Mapping[str, Any]) -> TaskResult:
    if name in STAGES:
        _refuse_partial_run(play)
    read = {key: _READERS[key](value) if key in _READERS else value for key, value in arguments.items()}
    with unwinding_with_playbook():
        return (STAGES | STAGES_WITHOUT_LAB)[name](play, **read)


def _refuse_partial_run(play: Play) -> None:
    """Ansible would skip the stages and exit 0, which a pipeline takes for a pass."""
    if play.check_mode:
        raise InputError("This playbook cannot run with --check: a lab cannot be simulated.")
    if "all" not in play.tags:
        raise InputError("This playbook cannot run with --tags: each stage needs the ones before it.")
