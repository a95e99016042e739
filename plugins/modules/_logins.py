"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _logins
short_description: Tell a lab's supervisor how Ansible would reach its nodes (private)
description:
  - The C(playbooks) provider runs it after the user's playbook for creating them.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
options:
  hosts:
    description: The nodes' names, which must be hosts of the inventory.
    type: list
    elements: str
    required: true
  dest:
    description: A file that the supervisor holds in memory.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Look up the logins
  aftermath.lab._logins:
    hosts: [node1]
    dest: /proc/1234/fd/7
"""
