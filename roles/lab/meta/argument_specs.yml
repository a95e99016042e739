---
argument_specs:
  main:
    short_description: Create a lab
    description:
      - Starts the nodes. The lab ends with C(ansible-playbook), however that ends.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
      __aftermath_images:
        description: What the C(image) role registered.
        type: dict
        required: true
      aftermath_mirrors:
        description: The package mirrors. By default the controller's own.
        type: raw
      aftermath_egress:
        description: What nodes may reach, and through which proxy.
        type: raw
  hosts:
    short_description: Add a lab's nodes to the inventory
    description:
      - They join the group C(aftermath_nodes).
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
  keep:
    short_description: Let a lab outlive the playbook
    description:
      - Gives it a lease, and writes C(inventory.yml) into the run folder.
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
