"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _keep_baselines
short_description: Make the new snapshots the baselines (private)
description:
  - If that would lose evidence on any host, no baseline changes. What could not be observed is a warning.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.hosts
  - aftermath.lab._stage.plan
"""

EXAMPLES = r"""
- name: Make the new snapshots the baselines
  aftermath.lab._keep_baselines:
    plan: "{{ planned.plan }}"
"""

RETURN = r"""
failures:
  description: For each host that must fail, the reason.
  returned: success
  type: dict
"""
