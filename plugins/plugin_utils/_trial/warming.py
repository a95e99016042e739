"""Ansible imports an action once, and forks for each task and host. What is built at the import serves them all."""

from __future__ import annotations

from .._model.knowledge import Knowledge
from .._model.snapshot import Header
from .._model.trial import Trial
from .libraries import installation_advice


def warm_up() -> None:
    installation_advice("checks", "labs")
    Knowledge.built_in()
    Header.model_rebuild()
    Trial.model_rebuild()
