"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _reboot_host
short_description: Reboot an existing host (private)
description:
  - Never the controller, nor any host after one that did not return.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.hosts
  - aftermath.lab._stage.plan
options:
  timeout:
    description: How many seconds it may take to come back.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Reboot an existing host
  aftermath.lab._reboot_host:
    plan: "{{ planned.plan }}"
    timeout: 600
"""

RETURN = r"""
returned:
  description: Whether it was rebooted and came back.
  returned: success
  type: bool
"""
