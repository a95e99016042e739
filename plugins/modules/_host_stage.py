"""The documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _host_stage
short_description: Check or reboot an existing host (private)
description:
  - Uses only the task's connection and C(become). It may change in any release; use C(aftermath.lab.verify).
  - Further arguments depend on the stage.
author: Aftermath contributors
version_added: 0.1.0
options:
  name:
    description: The stage.
    type: str
    required: true
    choices: [check, reboot]
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: No host is rebooted in check mode.
"""

EXAMPLES = r"""
- name: Reboot one host at a time
  aftermath.lab._host_stage:
    name: reboot
    inspection: "{{ __aftermath_plan }}"
    timeout: 600
  throttle: 1
"""

RETURN = r"""
returned:
  description: Whether the host was rebooted and came back.
  returned: by the reboot
  type: bool
"""
