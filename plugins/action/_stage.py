"""Runs one stage of a trial on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible import constants
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.color import ANSIBLE_COLOR
from ansible.utils.display import Display
from ansible.utils.vars import load_extra_vars

from ..plugin_utils._model.errors import InputError
from ..plugin_utils._trial.action import Action, ask_person, plain
from ..plugin_utils._trial.libraries import installation_advice
from ..plugin_utils._trial.play import Play, TaskResult

if not installation_advice():
    from ..plugin_utils._trial.logins import login_of
    from ..plugin_utils._trial.stages import run_stage
    from ..plugin_utils._trial.variables import PREFIX

_FIRST_WITH_LAB = ("plan_trial", "plan_lab", "build_image", "find_labs")


class ActionModule(Action):
    _requires_connection = False

    def perform(self, task_vars: Mapping[str, Any]) -> TaskResult:
        needs_lab = self._task.args["name"] in _FIRST_WITH_LAB
        if advice := installation_advice("checks", "labs") if needs_lab else installation_advice():
            raise InputError(advice)
        variables = {name: self._templar.template(task_vars[name]) for name in task_vars if name.startswith(PREFIX)}
        play = Play(
            variables=plain(variables),
            show=Display().display,
            warn=Display().warning,
            ask=ask_person,
            color=ANSIBLE_COLOR,
            groups=task_vars["groups"],
            login_of=lambda host: login_of(host, task_vars["hostvars"][host], self._play_context),
            extra_vars=list(load_extra_vars(self._loader)),
            check_mode=self._task.check_mode,
            tags=task_vars["ansible_run_tags"],
            collection_paths=AnsibleCollectionConfig.collection_paths,
            role_paths=constants.DEFAULT_ROLES_PATH,
        )
        arguments = plain(self._task.args)
        return run_stage(play, arguments.pop("name"), arguments)
