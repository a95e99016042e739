---
argument_specs:
  main:
    short_description: Watch who changes each file
    description:
      - A node that cannot be watched is judged by inference, and is no failure.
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
  use:
    short_description: Watch what opens each changed file
    description:
      - Stores the authors first.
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
