"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _read_host
short_description: Check one host's variables (private)
description:
  - Stores nothing.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.hosts
  - aftermath.lab._stage.variables
"""

EXAMPLES = r"""
- name: Check one host's variables
  aftermath.lab._read_host:
    variables: "{{ lookup('aftermath.lab._variables') }}"
"""

RETURN = r"""
settings:
  description: What they say.
  returned: success
  type: dict
"""
