"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _reboot_lab
short_description: Reboot the nodes of a lab (private)
description:
  - One at a time unless the task says together. A node that does not return is recorded, and is no failure.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
"""

EXAMPLES = r"""
- name: Reboot the nodes of a lab
  aftermath.lab._reboot_lab:
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
"""
