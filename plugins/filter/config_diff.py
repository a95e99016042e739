"""Compares two configurations of a network operating system."""

from __future__ import annotations

DOCUMENTATION = r"""
name: config_diff
short_description: List what differs between two configurations of a router, switch or firewall
description:
  - Compares meaning, not text. Quoting, comments, line ends, the order of unordered things and what the system writes
    by itself make no difference. The order of firewall rules does.
  - Secrets are masked, in paths too, and so is every value below a credential's setting that is not plainly harmless.
    A secret that has changed is listed, masked on both sides.
  - An empty, cut-off or malformed text is an error that names its line. A text may have up to 16 MiB.
author: Aftermath contributors
version_added: 0.1.0
positional: after, os
options:
  _input:
    description: The configuration before.
    type: str
    required: true
  after:
    description: The configuration after.
    type: str
    required: true
  os:
    description: The system that both texts are from.
    type: str
    required: true
    choices:
      vyos: C(config.boot), C(show configuration) or C(show configuration commands).
      openwrt: A file of C(/etc/config), C(uci export), C(uci show), C(uci changes) or a delta file.
      sonic: C(config_db.json), C(show runningconfiguration all) or a dump of Redis.
      opnsense: C(config.xml).
"""

EXAMPLES = r"""
- name: Only the static routes have changed
  ansible.builtin.assert:
    that: changes | rejectattr('path', 'match', 'protocols static ') | list == []
  vars:
    changes: "{{ before.stdout | aftermath.lab.config_diff(after.stdout, os='vyos') }}"
"""

RETURN = r"""
_value:
  description: One entry for each setting that differs.
  type: list
  elements: dict
  contains:
    path:
      description: The setting, in the system's own spelling.
      type: str
    before:
      description: Its value; a list if it has several, an empty string if it has none, and null if it is not there.
      type: raw
    after:
      description: The same, after.
      type: raw
"""

import json
from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError
from ansible.release import __version__ as ansible_version
from jinja2 import Undefined

from ..plugin_utils._model.errors import InputError
from ..plugin_utils._trial.libraries import installation_advice


def config_diff(before: object, after: object, os: object = None) -> Any:
    if advice := installation_advice():
        raise AnsibleFilterError(advice)
    from ..plugin_utils._analysis.devices import compare_texts

    for argument in (before, after, os):
        if isinstance(argument, Undefined):
            argument._fail_with_undefined_error()
    try:
        return _as_data(compare_texts(before, after, os))
    except InputError as error:
        raise AnsibleFilterError(str(error)) from None


def _as_data(changes: object) -> Any:
    """A description may hold `{{ }}`. From 2.19 on a new string is never a template; before, it has to be marked."""
    copy = json.loads(json.dumps(changes))
    if not ansible_version.startswith("2.18."):
        return copy
    from ansible.utils.unsafe_proxy import wrap_var

    return wrap_var(copy)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"config_diff": config_diff}
