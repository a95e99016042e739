"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._supervisor.client import LabClient
from ..plugin_utils._trial.action import LabAction
from ..plugin_utils._trial.evidence import watch_authors, watch_use
from ..plugin_utils._trial.plan import Plan
from ..plugin_utils._trial.play import Arguments, Play, TaskResult


class ActionModule(LabAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        watch = watch_authors if arguments["what"] == "authors" else watch_use
        return watch(Plan.model_validate(arguments["plan"]), LabClient(arguments["lab"]))
