"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.host_action import HostAction
from ..plugin_utils._trial.hosts.checks import check_host
from ..plugin_utils._trial.hosts.plan import Inspection
from ..plugin_utils._trial.play import Arguments, Play, TaskResult


class ActionModule(HostAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        inspection = Inspection.model_validate(arguments["plan"])
        return check_host(self.shell, inspection, self.host, arguments["phase"], arguments["forks"])
