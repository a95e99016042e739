---
argument_specs:
  main:
    short_description: Destroy labs
    description:
      - Works from each lab's record. A lab that is already gone is no failure.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_labs:
        description: The ids of the labs.
        type: list
        elements: str
        required: true
  find:
    short_description: Find the lab that the user means
    description:
      - Its options are the variables of the C(aftermath.lab.destroy) playbook. Without either, the lab is that of the
        inventory.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      aftermath_lab:
        description: The id of the lab.
        type: str
      aftermath_run_dir:
        description: The folder that holds the lab's C(inventory.yml).
        type: str
