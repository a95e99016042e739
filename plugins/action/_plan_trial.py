"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.action import LabAction
from ..plugin_utils._trial.libraries import installation_advice
from ..plugin_utils._trial.play import Arguments, Play, TaskResult

if not installation_advice():
    from ..plugin_utils._trial.plan import plan_trial
    from ..plugin_utils._trial.warming import for_labs

    for_labs()


class ActionModule(LabAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return plan_trial(play, arguments["in_inventory"])
