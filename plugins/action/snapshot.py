"""Records a host's state through the task's own connection."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..plugin_utils._model.paths import user_path
from ..plugin_utils._model.run import PHASES, RunFolder
from ..plugin_utils._trial.action import HostAction, plain
from ..plugin_utils._trial.play import TaskResult
from ..plugin_utils._trial.snapshot import snapshot

ARGUMENTS = {
    "run_dir": {"type": "str", "required": True},
    "phase": {"type": "str", "required": True, "choices": list(PHASES)},
    "cache": {"type": "str"},
}


class ActionModule(HostAction):
    def perform(self, task_vars: Mapping[str, Any]) -> TaskResult:
        arguments = plain(self.validate_argument_spec(ARGUMENTS)[1])
        run = RunFolder(user_path(arguments["run_dir"], Path.cwd()))
        cache = user_path(arguments["cache"], Path.cwd()) if arguments["cache"] else None
        return snapshot(self.shell, run, plain(task_vars["inventory_hostname"]), arguments["phase"], cache)
