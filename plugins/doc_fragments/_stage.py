"""What the private actions have in common. Their documentation is also their argument spec."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
notes:
  - This action is private, and may change in any release. Use the collection's playbooks and public roles.
"""

    LAB = r"""
options: {}
attributes:
  check_mode:
    description: Can run in check mode.
    support: none
    details: It fails in check mode, so that a trial is never skipped in silence.
"""

    HOSTS = r"""
options: {}
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: Snapshots and verdicts are stored in check mode too. No host is rebooted.
"""

    VARIABLES = r"""
options:
  variables:
    description: The user's settings, as the lookup C(aftermath.lab._variables) gives them.
    type: dict
    required: true
"""

    PLAN = r"""
options:
  plan:
    description: What the first stage returned as C(plan).
    type: dict
    required: true
"""

    LAB_ID = r"""
options:
  lab:
    description: The lab's id.
    type: str
    required: true
"""
