"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _plan_lab
short_description: Check the input of a lab and claim a folder for its inventory (private)
description:
  - For a lab without a trial.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
"""

EXAMPLES = r"""
- name: Check the input of a lab and claim a folder for its inventory
  aftermath.lab._plan_lab:
    variables: "{{ lookup('aftermath.lab._variables') }}"
"""

RETURN = r"""
plan:
  description: What the later stages need to know.
  returned: success
  type: dict
"""
