"""The nodes of live labs, as an inventory."""

from __future__ import annotations

DOCUMENTATION = r"""
name: labs
short_description: The nodes of live Aftermath labs
description:
  - Lists the labs that C(aftermath.lab.create) made or C(aftermath_keep) left up.
  - Each node is in the group C(aftermath_nodes) and in the groups that its task names.
  - It fails rather than merge two hosts of one name.
  - The name of its file must end with C(aftermath.yml) or C(aftermath.yaml).
author: Aftermath contributors
version_added: 0.1.0
options:
  plugin:
    description: Marks the file as this plugin's.
    type: str
    required: true
    choices: [aftermath.lab.labs]
  lab:
    description: The id of the lab to list, or the name of its task. By default all are listed.
    type: str
"""

EXAMPLES = r"""
plugin: aftermath.lab.labs
lab: web-behind-firewall
"""

from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin

from ..plugin_utils._model.errors import AftermathError
from ..plugin_utils._model.topology import NODES_GROUP
from ..plugin_utils._model.userfile import unknown
from ..plugin_utils._trial.inventory import host_variables
from ..plugin_utils._trial.live_inventory import choose_labs

_KEYS = ("plugin", "lab")


class InventoryModule(BaseInventoryPlugin):  # type: ignore[misc]
    NAME = "aftermath.lab.labs"

    def verify_file(self, path: str) -> bool:
        return bool(super().verify_file(path)) and path.endswith(("aftermath.yml", "aftermath.yaml"))

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        if stray := [key for key in self._read_config_data(path) if key not in _KEYS]:
            raise AnsibleParserError(f"{path}: {unknown('key', stray[0], _KEYS)}")
        try:
            labs = choose_labs(self.get_option("lab"), inventory.hosts)
        except AftermathError as error:
            raise AnsibleParserError(str(error)) from None
        for lab in labs:
            for node, groups in lab.groups.items():
                for group in (NODES_GROUP, *groups):
                    inventory.add_host(node, group=inventory.add_group(group))
                for name, value in host_variables(lab.id, node).items():
                    inventory.set_variable(node, name, value)
