"""The documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _stage
short_description: Run one stage of a trial (private)
description:
  - Does the work of the collection's roles, on the controller. It may change in any release; use the playbooks.
  - Further arguments depend on the stage. The C(aftermath_*) variables are read from the play.
author: Aftermath contributors
version_added: 0.1.0
options:
  name:
    description: The stage.
    type: str
    required: true
attributes:
  check_mode:
    description: Can run in check mode.
    support: partial
    details: Stages that need a lab fail in check mode, so that a trial is never skipped in silence.
"""

EXAMPLES = r"""
- name: Check the input and claim the run folder
  aftermath.lab._stage:
    name: plan_trial
"""

RETURN = r"""
plan:
  description: What the later stages need to know.
  returned: by the stages that plan
  type: dict
"""
