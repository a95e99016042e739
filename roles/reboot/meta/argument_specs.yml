---
argument_specs:
  main:
    short_description: Reboot a lab's nodes
    description:
      - One at a time unless the task says together. A node that does not return is recorded, and is no failure.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
      __aftermath_lab:
        description: What the C(lab) role registered.
        type: dict
        required: true
  hosts:
    short_description: Reboot existing hosts
    description:
      - One at a time, stopping at the first that does not return. Never the controller, nor in check mode.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
