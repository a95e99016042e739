"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.action import ControllerAction
from ..plugin_utils._trial.hosts.plan import open_run
from ..plugin_utils._trial.play import Arguments, Play, TaskResult


class ActionModule(ControllerAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return open_run(play, arguments["kind"], arguments["hosts"], arguments["sources"])
