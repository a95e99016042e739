---
argument_specs:
  main:
    short_description: Write result.json
    description:
      - Needs only the run folder.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: A mapping in which C(run_dir) is the run folder.
        type: dict
        required: true
      __aftermath_faults:
        description: What the C(fault) role noted on C(localhost).
        type: list
        elements: str
