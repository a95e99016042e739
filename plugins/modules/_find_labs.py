"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _find_labs
short_description: Find the labs that the user means (private)
description:
  - That is the one named, else that of the Molecule scenario, the run folder or the inventory.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
options:
  in_inventory:
    description: The labs of the hosts in C(aftermath_nodes).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Find the labs that the user means
  aftermath.lab._find_labs:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    in_inventory: []
"""

RETURN = r"""
labs:
  description: Their ids.
  returned: success
  type: list
"""
