"""Records a host's state through the task's own connection."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.plugins.connection import NetworkConnectionBase

from ..plugin_utils._model.paths import user_path
from ..plugin_utils._model.run import PHASES, RunFolder
from ..plugin_utils._trial.action import HostAction, plain
from ..plugin_utils._trial.inventory import CONNECTION
from ..plugin_utils._trial.play import TaskResult
from ..plugin_utils._trial.reach import require_own_shell
from ..plugin_utils._trial.snapshot import handled_secrets, image_cache, snapshot

ARGUMENTS = {
    "run_dir": {"type": "str", "required": True},
    "phase": {"type": "str", "required": True, "choices": list(PHASES)},
}


class ActionModule(HostAction):
    def perform(self, task_vars: Mapping[str, Any]) -> TaskResult:
        arguments = plain(self.validate_argument_spec(ARGUMENTS)[1])
        run = RunFolder(user_path(arguments["run_dir"], Path.cwd()))
        host = plain(task_vars["inventory_hostname"])
        self.leave_network_cli(task_vars)
        require_own_shell(
            host,
            plain(self._templar.template(task_vars.get("ansible_host", host))),
            self._connection._load_name,
            is_device=bool(task_vars.get("ansible_network_os")),
            has_shell=not isinstance(self._connection, NetworkConnectionBase),
        )
        is_node = self._connection.transport == CONNECTION
        is_first = arguments["phase"] == "baseline"
        cache = image_cache(*map(self._connection.get_option, ("lab", "node"))) if is_node and is_first else None
        secrets = handled_secrets(self._connection.get_option("lab")) if is_node and not is_first else []
        return snapshot(self.shell, run, host, arguments["phase"], cache, secrets)
