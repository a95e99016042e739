---
argument_specs:
  main:
    short_description: Let the agent work
    description:
      - Ends when the agent or its time does, and the nodes that it left rebooting are back.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options: &options
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
      __aftermath_lab:
        description: What the C(lab) role registered.
        type: dict
        required: true
  scrub:
    short_description: Mask the secrets that the agent handled in the snapshots
    description:
      - Only the lab's supervisor knows them, so this comes before the lab is destroyed.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options: *options
