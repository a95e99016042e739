"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _open_run
short_description: Claim the hosts, and start a run of baseline or verify (private)
description:
  - No baseline changes here.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.hosts
  - aftermath.lab._stage.variables
options:
  kind:
    description: Which of the two it is.
    type: str
    choices: [baseline, verify]
    required: true
  hosts:
    description: For each host, what C(aftermath.lab._read_host) returned, if it ran there.
    type: dict
    required: true
  sources:
    description: The inventory's sources, which give the run folder its default place.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Claim the hosts, and start a run of baseline or verify
  aftermath.lab._open_run:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    kind: verify
    hosts: {web: "{{ read }}"}
    sources: "{{ ansible_inventory_sources }}"
"""

RETURN = r"""
plan:
  description: What the later stages need to know.
  returned: success
  type: dict
"""
