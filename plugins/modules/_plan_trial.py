"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _plan_trial
short_description: Check the input of a trial and claim its run folder (private)
description:
  - Refuses bad input before any image is built or any machine starts.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
options:
  in_inventory:
    description: The lab of each host that is in C(aftermath_nodes) already.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Check the input of a trial and claim its run folder
  aftermath.lab._plan_trial:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    in_inventory: {}
"""

RETURN = r"""
plan:
  description: What the later stages need to know.
  returned: success
  type: dict
"""
