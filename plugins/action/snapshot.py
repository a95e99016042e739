"""Records a host's state through the task's own connection."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ..plugin_utils._model.errors import HarnessError, InputError, NodeUnreachableError
from ..plugin_utils._model.paths import user_path
from ..plugin_utils._model.run import PHASES, RunFolder
from ..plugin_utils._trial.action import Action, plain
from ..plugin_utils._trial.play import TaskResult
from ..plugin_utils._trial.snapshot import snapshot

ARGUMENTS = {
    "run_dir": {"type": "str", "required": True},
    "phase": {"type": "str", "required": True, "choices": list(PHASES)},
    "cache": {"type": "str"},
}


class ActionModule(Action):
    def perform(self, task_vars: Mapping[str, Any]) -> TaskResult:
        arguments = plain(self.validate_argument_spec(ARGUMENTS)[1])
        run = RunFolder(user_path(arguments["run_dir"], Path.cwd()))
        cache = user_path(arguments["cache"], Path.cwd()) if arguments["cache"] else None
        return snapshot(self._shell, run, plain(task_vars["inventory_hostname"]), arguments["phase"], cache)

    def _shell(self, script: bytes) -> tuple[int, bytes, bytes]:
        try:
            reply = self._low_level_execute_command("/bin/sh", in_data=script, encoding_errors="surrogateescape")
        except AnsibleError as error:
            if isinstance(error.__cause__, HarnessError | InputError):
                raise HarnessError(str(error.__cause__)) from error
            raise NodeUnreachableError(error.message) from error  # a refused login or sudo is also "could not look"
        stdout, stderr = (reply[stream].encode(errors="surrogateescape") for stream in ("stdout", "stderr"))
        return reply["rc"], stdout, stderr
