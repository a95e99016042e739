"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _prepare
short_description: Run a task's prepare.yml (private)
description:
  - Its inventory holds only the lab.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
options:
  reuse_as:
    description: What C(aftermath.lab._create_lab) returned under this name. Without it, the prepared lab is not kept.
    type: str
"""

EXAMPLES = r"""
- name: Run a task's prepare.yml
  aftermath.lab._prepare:
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
"""
