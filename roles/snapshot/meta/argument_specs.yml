---
argument_specs:
  main:
    short_description: Record each host's state
    description:
      - Works on any host, through the play's connection and C(become).
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: A mapping in which C(run_dir) is the run folder.
        type: dict
        required: true
      __aftermath_phase:
        description: The moment of the trial.
        type: str
        required: true
        choices: [baseline, after, checked, rebooted]
