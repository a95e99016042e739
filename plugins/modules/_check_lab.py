"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _check_lab
short_description: Run a task's checks in a lab (private)
description:
  - Records which requirements hold. One that is false does not fail the task.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
options:
  phase:
    description: Before or after the reboot.
    type: str
    choices: [after, rebooted]
    required: true
  disruptive:
    description: Whether the disruptive checks follow the others.
    type: bool
    required: true
"""

EXAMPLES = r"""
- name: Run a task's checks in a lab
  aftermath.lab._check_lab:
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
    phase: after
    disruptive: false
"""
