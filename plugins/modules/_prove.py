"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _prove
short_description: Run the jobs once, and try removals (private)
description:
  - Only on nodes that are about to be destroyed. It also ends the watching.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
"""

EXAMPLES = r"""
- name: Run the jobs once, and try removals
  aftermath.lab._prove:
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
"""
