---
argument_specs:
  main:
    short_description: Build the images of a lab
    description:
      - Builds those that are not in the cache, and shows the progress.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(plan) role decided.
        type: dict
        required: true
      aftermath_mirrors:
        description: The package mirrors. By default the controller's own.
        type: raw
      aftermath_egress:
        description: What nodes may reach, and through which proxy.
        type: raw
  one:
    short_description: Build one image
    description:
      - Its options are the variables of the C(aftermath.lab.build_image) playbook.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      aftermath_image:
        description: The image of nodes that name none, as a name or a definition's file.
        type: str
        default: debian12
      aftermath_mirrors:
        description: The package mirrors. By default the controller's own.
        type: raw
      aftermath_egress:
        description: What nodes may reach, and through which proxy.
        type: raw
      aftermath_qemu:
        description: How QEMU is run, to import an image.
        type: raw
