"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _check_host
short_description: Run a task's checks on an existing host (private)
description:
  - Commands go through the host's own connection. Disruptive checks are not run.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.hosts
  - aftermath.lab._stage.plan
options:
  phase:
    description: Before or after the reboot.
    type: str
    choices: [after, rebooted]
    required: true
  forks:
    description: How many hosts Ansible works on at once.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Run a task's checks on an existing host
  aftermath.lab._check_host:
    plan: "{{ planned.plan }}"
    phase: after
    forks: "{{ ansible_forks }}"
"""
