"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _hand_over
short_description: Let the agent work (private)
description:
  - Ends when the agent or its time does, and the nodes that it left rebooting are back.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
"""

EXAMPLES = r"""
- name: Let the agent work
  aftermath.lab._hand_over:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
"""
