"""The base of the collection's action plugins."""

from __future__ import annotations

import json
import traceback
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from .._analysis.redaction import redact
from .._model.errors import AftermathError
from .play import TaskResult


class Action(ActionBase):  # type: ignore[misc]
    """Turns any failure into one message. The traceback of an unexpected one is shown with -vvv."""

    @abstractmethod
    def perform(self, task_vars: Mapping[str, Any]) -> TaskResult: ...

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> TaskResult:
        super().run(tmp, task_vars)
        try:
            return self.perform(task_vars or {})
        except (AftermathError, AnsibleError) as error:
            return {"failed": True, "msg": str(error)}
        except Exception as error:
            Display().vvv(redact(traceback.format_exc()))
            return {"failed": True, "msg": redact(f"Unexpected {type(error).__name__}: {error}")}


def plain(value: object) -> Any:
    """Copy data out of Ansible's own string and container types, which pydantic and PyYAML do not all accept."""
    return json.loads(json.dumps(value, default=str))
