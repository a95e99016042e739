"""See the module of the same name."""

from __future__ import annotations

from ..plugin_utils._trial.host_action import HostAction
from ..plugin_utils._trial.hosts.plan import Inspection
from ..plugin_utils._trial.hosts.reboot import reboot_host, way_of
from ..plugin_utils._trial.play import Arguments, Play, TaskResult


class ActionModule(HostAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        return reboot_host(
            self.shell,
            self.reconnect,
            Inspection.model_validate(arguments["plan"]),
            self.host,
            arguments["timeout"],
            check_mode=play.check_mode,
            lab_node=self.lab_node,
            way=way_of(self._connection.get_option) if self._connection.transport == "ssh" else None,
        )
