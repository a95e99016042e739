"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: _provide_images
short_description: Build the images of a lab that are not cached (private)
description:
  - Shows the progress.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - aftermath.lab._stage
  - aftermath.lab._stage.lab
  - aftermath.lab._stage.variables
  - aftermath.lab._stage.plan
"""

EXAMPLES = r"""
- name: Build the images of a lab that are not cached
  aftermath.lab._provide_images:
    variables: "{{ lookup('aftermath.lab._variables') }}"
    plan: "{{ planned.plan }}"
"""

RETURN = r"""
images:
  description: The images, by name.
  returned: success
  type: dict
"""
