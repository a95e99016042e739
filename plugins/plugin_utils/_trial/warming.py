"""Ansible imports an action once, and forks for each task and host. What is built at the import serves them all."""

from __future__ import annotations

import gc

from .._model.knowledge import Knowledge
from .._model.snapshot import Header
from .._model.trial import Trial
from .libraries import installation_advice


def for_labs() -> None:
    from .._lab.provider import load_provider
    from .._model.task import TaskFile
    from .plan import Plan

    for model in (Plan, TaskFile, Trial):
        model.model_rebuild()
    if not installation_advice("checks", "labs"):
        for provider in ("qemu", "podman"):
            load_provider(provider)


def for_snapshots() -> None:
    installation_advice("checks", "labs")
    Knowledge.built_in()
    Header.model_rebuild()
    Trial.model_rebuild()


def for_judging() -> None:
    from .._judge import noise

    for rule in noise.built_in_rules():
        noise.compiled(rule)
    gc.freeze()  # or Python would walk all of this once more as it ends
