"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _build_image
short_description: Build one image unless it is cached (private)
description:
  - An imported image also gets its first template.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
"""

EXAMPLES = r"""
- name: Build one image unless it is cached
  aftermath.lab._build_image:
    variables: "{{ lookup('aftermath.lab._variables') }}"
"""
