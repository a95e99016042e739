"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.action import LabAction
from ..plugin_utils._trial.lab import release_folder
from ..plugin_utils._trial.plan import Plan
from ..plugin_utils._trial.play import Arguments, Play, TaskResult


class ActionModule(LabAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return release_folder(Plan.model_validate(arguments["plan"]))
