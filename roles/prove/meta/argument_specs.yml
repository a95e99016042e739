---
argument_specs:
  main:
    short_description: Run the jobs once, and try removals
    description:
      - Only on nodes that are about to be destroyed. It also ends the watching.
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
