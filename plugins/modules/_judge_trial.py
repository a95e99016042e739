"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _judge_trial
short_description: Write and show the verdict on a trial (private)
description:
  - Needs only the run folder. Fails as C(aftermath_fail_on) says, and always after a fault of the harness.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
options:
  faults:
    description: Why earlier stages failed. Any makes the outcome C(error).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Write and show the verdict on a trial
  aftermath.lab._judge_trial:
    plan: "{{ planned.plan }}"
    faults: []
"""

RETURN = r"""
outcome:
  description: The trial's outcome.
  returned: success
  type: str
result_file:
  description: The path of C(result.json).
  returned: success
  type: str
"""
