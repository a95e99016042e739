"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _scrub
short_description: Mask the secrets that the agent handled in the snapshots (private)
description:
  - Only the lab's supervisor knows them, so this comes before the lab is destroyed.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
"""

EXAMPLES = r"""
- name: Mask the secrets that the agent handled in the snapshots
  aftermath.lab._scrub:
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
"""
