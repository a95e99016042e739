"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._supervisor.client import LabClient
from ..plugin_utils._trial.action import LabAction
from ..plugin_utils._trial.evidence import prove
from ..plugin_utils._trial.plan import Plan
from ..plugin_utils._trial.play import Arguments, Play, TaskResult
from ..plugin_utils._trial.warming import for_judging

for_judging()


class ActionModule(LabAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return prove(Plan.model_validate(arguments["plan"]), LabClient(arguments["lab"]))
