"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.action import LabAction
from ..plugin_utils._trial.plan import Plan
from ..plugin_utils._trial.play import Arguments, Play, TaskResult
from ..plugin_utils._trial.verdict import report, write_result


class ActionModule(LabAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        plan = Plan.model_validate(arguments["plan"])
        return report(play, plan.run, write_result(plan.run, arguments["faults"]), plan.fail_on)
