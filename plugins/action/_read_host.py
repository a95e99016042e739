"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.action import ControllerAction
from ..plugin_utils._trial.libraries import installation_advice
from ..plugin_utils._trial.play import Arguments, Play, TaskResult

if not installation_advice():
    from ..plugin_utils._trial.hosts.plan import read_host


class ActionModule(ControllerAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return read_host(play)
