"""The hosts that `baseline` and `verify` work on."""

from __future__ import annotations

DOCUMENTATION = r"""
name: _hosts
short_description: List the hosts that a pattern and the limit leave (private)
description:
  - Fails when there is none. It may change in any release; use the playbooks.
author: Aftermath contributors
version_added: 0.1.0
options:
  _terms:
    description: A host pattern.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: Show the web servers
  ansible.builtin.debug:
    msg: "{{ query('aftermath.lab._hosts', 'web') }}"
"""

RETURN = r"""
_list:
  description: The names of the hosts.
  type: list
  elements: str
"""

from collections.abc import Mapping
from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..plugin_utils._model.errors import InputError
from ..plugin_utils._trial.hosts.selection import select_hosts


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[Any], variables: Mapping[str, Any], **_: Any) -> list[str]:
        if context.CLIARGS.get("syntax"):  # a syntax check needs no inventory
            return terms
        try:
            return select_hosts(variables["groups"], terms[0], variables.get("ansible_limit"))
        except InputError as error:
            raise AnsibleError(str(error)) from None
