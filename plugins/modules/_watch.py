"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _watch
short_description: Start to watch the nodes (private)
description:
  - Existing hosts are not watched.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
  - aftermath.lab._stage.lab_id
options:
  what:
    description: Who changes what, or what the result uses.
    type: str
    choices: [authors, use]
    required: true
"""

EXAMPLES = r"""
- name: Start to watch the nodes
  aftermath.lab._watch:
    plan: "{{ planned.plan }}"
    lab: "{{ created.id }}"
    what: authors
"""
