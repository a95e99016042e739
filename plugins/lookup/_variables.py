"""The user's settings, for the actions that read them."""

from __future__ import annotations

DOCUMENTATION = r"""
name: _variables
short_description: Collect the variables that start with aftermath_ (private)
description:
  - Misspelt ones are among them, so that the action can refuse them. It may change in any release; use the playbooks.
author: Aftermath contributors
version_added: 0.1.0
options:
  _terms:
    description: A host whose own variables are added. A lab's node lacks those that an inventory gives C(localhost).
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Check the input and claim the run folder
  aftermath.lab._plan_lab:
    variables: "{{ lookup('aftermath.lab._variables') }}"
"""

RETURN = r"""
_list:
  description: One mapping of names to templated values.
  type: list
  elements: dict
"""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils._trial.play import PREFIX, plain


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[Any], variables: Mapping[str, Any], **_: Any) -> list[dict[str, Any]]:
        scopes = ChainMap(*(variables["hostvars"][host] for host in terms), variables)  # type: ignore[arg-type]
        return [plain({name: self._templar.template(scopes[name]) for name in scopes if name.startswith(PREFIX)})]
