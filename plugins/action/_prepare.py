"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._supervisor.client import LabClient
from ..plugin_utils._trial.action import LabAction
from ..plugin_utils._trial.plan import Plan
from ..plugin_utils._trial.play import Arguments, Play, TaskResult
from ..plugin_utils._trial.prepare import prepare


class ActionModule(LabAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return prepare(play, Plan.model_validate(arguments["plan"]), LabClient(arguments["lab"]), arguments["reuse_as"])
