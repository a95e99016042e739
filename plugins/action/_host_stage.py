"""Runs one stage of `verify` on a host."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..plugin_utils._trial.action import HostAction, plain
from ..plugin_utils._trial.libraries import installation_advice
from ..plugin_utils._trial.play import TaskResult

if not installation_advice():
    from ..plugin_utils._trial.hosts.checks import check_host
    from ..plugin_utils._trial.hosts.plan import Inspection
    from ..plugin_utils._trial.hosts.reboot import reboot_host, way_of
    from ..plugin_utils._trial.inventory import CONNECTION


class ActionModule(HostAction):
    def perform(self, task_vars: Mapping[str, Any]) -> TaskResult:
        arguments, host = plain(self._task.args), plain(task_vars["inventory_hostname"])
        inspection = Inspection.model_validate(arguments["inspection"])
        self.leave_network_cli(task_vars)
        if arguments["name"] == "check":
            return check_host(self.shell, inspection, host, arguments["phase"], task_vars["ansible_forks"])
        timeout = int(arguments["timeout"])
        option = self._connection.get_option
        lab_node = (plain(option("lab")), plain(option("node"))) if self._connection.transport == CONNECTION else None
        way = way_of(option) if self._connection.transport == "ssh" else None
        return reboot_host(
            self.shell,
            self.reconnect,
            inspection,
            host,
            timeout,
            check_mode=self._task.check_mode,
            lab_node=lab_node,
            way=way,
        )
