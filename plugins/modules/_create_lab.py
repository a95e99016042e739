"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _create_lab
short_description: Start the nodes of a lab (private)
description:
  - The lab ends with C(ansible-playbook), however that ends, unless it is kept.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
  - aftermath.lab._stage.plan
options:
  images:
    description: What C(aftermath.lab._provide_images) returned.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Start the nodes of a lab
  aftermath.lab._create_lab:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    plan: "{{ planned.plan }}"
    images: "{{ provided.images }}"
"""

RETURN = r"""
id:
  description: The lab's id.
  returned: success
  type: str
reuse_as:
  description: The key under which the lab may be kept once it is prepared, for later trials to clone.
  returned: when this action has started the lab
  type: str
"""
