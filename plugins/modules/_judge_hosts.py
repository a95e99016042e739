"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _judge_hosts
short_description: Write, show and keep the verdict of verify (private)
description:
  - Also sets the custom stat C(aftermath), as M(ansible.builtin.set_stats) would.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.hosts
  - aftermath.lab._stage.plan
options:
  faults:
    description: Why earlier stages failed. Any makes the outcome C(error).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Write, show and keep the verdict of verify
  aftermath.lab._judge_hosts:
    plan: "{{ planned.plan }}"
    faults: []
"""

RETURN = r"""
failures:
  description: For each host that must fail, the reason.
  returned: success
  type: dict
"""
