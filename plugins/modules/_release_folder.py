"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _release_folder
short_description: Give up the run folder of a lab that could not be made (private)
description:
  - The next try can then use it.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.plan
"""

EXAMPLES = r"""
- name: Give up the run folder of a lab that could not be made
  aftermath.lab._release_folder:
    plan: "{{ planned.plan }}"
"""
