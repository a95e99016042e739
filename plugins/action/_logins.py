"""See the module of the same name."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils._trial.action import ControllerAction
from ..plugin_utils._trial.existing import write_logins
from ..plugin_utils._trial.play import Arguments, Play, TaskResult


class ActionModule(ControllerAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return write_logins(play, arguments["hosts"], Path(arguments["dest"]))
