---
argument_specs:
  main:
    short_description: Show the verdict, and fail the play if it must
    description:
      - A fault of the harness always fails it.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: A mapping with C(run_dir) and C(fail_on).
        type: dict
        required: true
  hosts:
    short_description: Show the verdict of verify, and fail each host by its own
    description:
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
  baseline:
    short_description: Make the new snapshots the baselines, or fail the hosts for which that would lose evidence
    description:
      - What could not be observed is a warning.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
