"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _keep_lab
short_description: Let a lab outlive the playbook (private)
description:
  - Gives it a lease, and writes C(inventory.yml) into the run folder.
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
- name: Let a lab outlive the playbook
  aftermath.lab._keep_lab:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
"""

RETURN = r"""
inventory:
  description: The inventory's path.
  returned: success
  type: str
"""
