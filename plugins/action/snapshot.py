"""Records a host's state through the task's own connection."""

from __future__ import annotations

from ansible.plugins.connection import NetworkConnectionBase

from ..plugin_utils._model.paths import user_path
from ..plugin_utils._model.run import RunFolder
from ..plugin_utils._trial.host_action import HostAction
from ..plugin_utils._trial.play import Arguments, Play, TaskResult, plain
from ..plugin_utils._trial.reach import require_own_shell
from ..plugin_utils._trial.snapshot import caches_of, handled_secrets, snapshot
from ..plugin_utils._trial.warming import for_snapshots

for_snapshots()


class ActionModule(HostAction):
    def perform(self, play: Play, arguments: Arguments) -> TaskResult:
        require_own_shell(
            self.host,
            plain(self._templar.template(self.task_vars.get("ansible_host", self.host))),
            self._connection._load_name,
            is_device=bool(self.task_vars.get("ansible_network_os")),
            has_shell=not isinstance(self._connection, NetworkConnectionBase),
        )
        node, is_first = self.lab_node, arguments["phase"] == "baseline"
        caches = caches_of(*node) if node and is_first else []
        secrets = handled_secrets(node[0]) if node and not is_first else []
        run = RunFolder(user_path(arguments["run_dir"], play.base))
        return snapshot(self.shell, run, self.host, arguments["phase"], caches, secrets)
