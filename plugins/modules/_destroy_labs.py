"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _destroy_labs
short_description: Destroy labs (private)
description:
  - Works from each lab's record. A lab that is already gone is no failure.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
options:
  labs:
    description: Their ids.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Destroy labs
  aftermath.lab._destroy_labs:
    labs: "{{ found.labs }}"
"""
