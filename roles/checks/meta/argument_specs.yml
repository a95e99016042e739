---
argument_specs:
  main:
    short_description: Run a task's checks.py
    description:
      - Records which requirements hold. One that is false does not fail the task.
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
      __aftermath_phase:
        description: The moment of the trial.
        type: str
        required: true
        choices: [after, rebooted]
      __aftermath_disruptive:
        description: Whether the disruptive checks follow the others.
        type: bool
        required: true
  hosts:
    short_description: Evaluate a task's requirements on existing hosts
    description:
      - Commands go through each host's own connection. Disruptive checks are not run.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
      __aftermath_phase:
        description: Before or after the reboot.
        type: str
        required: true
        choices: [after, rebooted]
