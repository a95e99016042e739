"""The base of the collection's action plugins. It imports no library, so that it can say which are missing."""

from __future__ import annotations

import gc
import math
import os
import traceback
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, ClassVar

from ansible import constants
from ansible.errors import AnsibleError, AnsiblePromptNoninteractive
from ansible.plugins.action import ActionBase
from ansible.plugins.loader import fragment_loader
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.color import ANSIBLE_COLOR
from ansible.utils.display import Display
from ansible.utils.plugin_docs import get_docstring
from ansible.utils.vars import load_extra_vars

from .._analysis.redaction import redact
from .._model import vault
from .._model.errors import AftermathError, InputError
from .._model.paths import collection_root
from .interruption import unwinding_with_playbook
from .libraries import Part, installation_advice
from .play import Arguments, Play, TaskResult, plain

if TYPE_CHECKING:
    from .._lab.ssh import SshTarget

_OUT_OF_STEP = ("free", "host_pinned")


class Action(ActionBase):  # type: ignore[misc]
    """Checks the arguments, and turns any failure into one message. -vvv shows an unexpected one's traceback."""

    libraries: ClassVar[tuple[Part, ...]] = ()
    task_vars: Mapping[str, Any]

    @abstractmethod
    def perform(self, play: Play, arguments: Arguments) -> TaskResult: ...

    @abstractmethod
    def get_ready(self, play: Play) -> None: ...

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> TaskResult:
        super().run(tmp, task_vars)
        # The worker is a fork that ends with the task. Collecting would walk, and so copy, all that it inherited.
        gc.freeze()
        gc.set_threshold(100_000)
        self.task_vars = task_vars or {}
        try:
            if advice := installation_advice(*self.libraries):
                raise InputError(advice)
            arguments = plain(self.validate_argument_spec(self._argument_spec())[1])
            vault.use(self._loader._vault.secrets)
            play = self._play(arguments.get("variables", {}))
            self.get_ready(play)
            with nullcontext() if self._requires_connection else unwinding_with_playbook():
                return self.perform(play, arguments)
        except (AftermathError, AnsibleError) as error:
            return {"failed": True, "msg": str(error)}
        except Exception as error:
            Display().vvv(redact(traceback.format_exc()))
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{os.path.basename(place.filename)}, line {place.lineno}"
            return {"failed": True, "msg": redact(f"Unexpected {type(error).__name__} in {where}: {error}")}

    def _argument_spec(self) -> dict[str, dict[str, Any]]:
        """The options that the module of the same name documents."""
        module = collection_root() / "plugins" / "modules" / f"{type(self).__module__.rpartition('.')[2]}.py"
        options = get_docstring(str(module), fragment_loader, is_module=True)[0]["options"]
        keys = ("type", "elements", "choices", "required")
        return {name: {key: option[key] for key in keys if key in option} for name, option in options.items()}

    def _play(self, variables: Mapping[str, Any]) -> Play:
        return Play(
            variables=variables,
            show=Display().display,
            warn=Display().warning,
            ask=_ask_person,
            color=ANSIBLE_COLOR,
            groups=self.task_vars["groups"],
            login_of=self._login_of,
            extra_vars=list(load_extra_vars(self._loader)),
            check_mode=self._task.check_mode,
            collection_paths=AnsibleCollectionConfig.collection_paths,
            role_paths=constants.DEFAULT_ROLES_PATH,
        )

    def _login_of(self, host: str) -> SshTarget:
        from .logins import login_of  # it needs libraries

        return login_of(host, self.task_vars["hostvars"][host], self._play_context)


class ControllerAction(Action):
    """A stage of `baseline` or `verify` that needs no host."""

    _requires_connection = False

    def get_ready(self, play: Play) -> None:
        if (strategy := self._task.get_play().strategy.rpartition(".")[2]).endswith(_OUT_OF_STEP):
            raise InputError(f"The hosts are judged together, which the strategy {strategy} prevents. Use linear.")


class LabAction(Action):
    """A stage in the life of a lab."""

    libraries = ("checks", "labs")
    _requires_connection = False

    def get_ready(self, play: Play) -> None:
        """Ansible would skip the stages and exit 0, which a pipeline takes for a pass."""
        if play.check_mode:
            raise InputError("This playbook cannot run with --check: a lab cannot be simulated.")
        if "all" not in self.task_vars["ansible_run_tags"]:
            raise InputError("This playbook cannot run with --tags: each stage needs the ones before it.")


def _ask_person(prompt: str, seconds: float) -> str | None:
    if "AWX_ISOLATED_DATA_DIR" in os.environ:  # ansible-runner gives a playbook a terminal at which nobody sits
        return None
    try:
        typed: bytes = Display().prompt_until(f"{prompt} ({seconds:g} s):", seconds=math.ceil(seconds))
    except AnsiblePromptNoninteractive:
        return None
    return typed.decode(errors="replace").strip() or None
