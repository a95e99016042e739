---
# The actions read names and defaults from this file. Most types are raw because they check those values themselves:
# they take any letter case, take a blank value for none, and suggest what a wrong one meant.
argument_specs:
  begin:
    short_description: Begin a trial
    description:
      - Its options are the variables of the C(aftermath.lab.evaluate) playbook.
    author: Aftermath contributors
    options:
      aftermath_task: &task
        description: The name of a task in the catalogue, or a task's folder. A trial requires it.
        type: str
      aftermath_lab: &lab
        description: The id of an existing lab. By default it is the lab of your inventory, if that has one.
        type: str
      aftermath_agent:
        description: Who works on the task, as an agent's name, a settings file or a mapping. Required.
        type: raw
      aftermath_solution:
        description: For C(replay) and C(playbook), a name under the task's C(solutions/), or a file.
        type: raw
        default: reference
      aftermath_policy:
        description: A file of guardrails for the agent.
        type: str
      aftermath_conditions:
        description: What is done to the agent while it works, as names, a file, or a mapping of their settings.
        type: raw
      aftermath_seed:
        description: A whole number that decides what the conditions leave open.
        type: raw
        default: 0
      aftermath_image: &image
        description: The image of nodes that name none, as a name or a definition's file.
        type: raw
        default: debian12
      aftermath_router: &router
        description: The image of nodes whose role is C(router), or a list with one for each.
        type: raw
        default: debian-router
      aftermath_provider: &provider
        description: What makes the nodes. One of V(qemu), V(podman), V(openstack), V(playbooks) and V(inventory).
        type: raw
        default: qemu
      aftermath_qemu: &qemu
        description: The settings of the C(qemu) provider.
        type: raw
      aftermath_podman: &podman
        description: The settings of the C(podman) provider.
        type: raw
      aftermath_openstack: &openstack
        description: The settings of the C(openstack) provider.
        type: raw
      aftermath_playbooks: &playbooks
        description: For the C(playbooks) provider, the files C(create) and C(destroy).
        type: raw
      aftermath_inventory:
        description: For the C(inventory) provider, which host stands for each node.
        type: raw
      aftermath_confirm:
        description: For the C(inventory) provider, the names of the hosts on which the agent may have root.
        type: raw
      aftermath_run_dir: &run_dir
        description: The run folder, which must be new or empty. By default it is a new one under C(runs/).
        type: str
      aftermath_reboot:
        description: Whether to reboot the nodes and look again. The C(inventory) provider reboots only if you set this yourself.
        type: raw
        default: true
      aftermath_fail_on:
        description:
          - The least severity that fails the play. One of V(info), V(low), V(medium), V(high) and V(never).
          - Unless it is V(never), unmet requirements and gaps fail the play too. V(info) includes changes for review.
          - Molecule scenarios use V(medium) unless you set it.
        type: raw
        default: never
      aftermath_mirrors: &mirrors
        description: The package mirrors. By default the controller's own.
        type: raw
      aftermath_egress: &egress
        description: What nodes may reach, and through which proxy.
        type: raw
      aftermath_keep:
        description: Whether to leave the lab up, also after a fault, and write its C(inventory.yml). An existing lab is kept unless you say no.
        type: raw
        default: false
      aftermath_waivers:
        description: A file of findings that you accept, or a list of such files.
        type: raw
      aftermath_noise:
        description: A file of changes that your systems make by themselves, or a list of such files.
        type: raw
      aftermath_knowledge:
        description: Your own knowledge, as a file, a folder, a mapping or a list of these.
        type: raw
      aftermath_prove:
        description: Whether to run jobs and try removals. By default Aftermath does so if the nodes are rebooted and then destroyed.
        type: raw
  examine:
    short_description: Examine the nodes around the agent's work
    description:
      - Runs on the nodes.
    author: Aftermath contributors
    options: &planned
      __aftermath_plan:
        description: What the entry point C(begin) decided.
        type: dict
        required: true
  conclude:
    short_description: End a trial
    description:
      - Lets go of the lab, and gives the verdict.
    author: Aftermath contributors
    options: *planned
  create:
    short_description: Create a lab without a trial
    description:
      - Its options are the variables of the C(aftermath.lab.create) playbook.
    author: Aftermath contributors
    options:
      aftermath_task: *task
      aftermath_image: *image
      aftermath_router: *router
      aftermath_provider: *provider
      aftermath_qemu: *qemu
      aftermath_podman: *podman
      aftermath_openstack: *openstack
      aftermath_playbooks: *playbooks
      aftermath_run_dir: *run_dir
      aftermath_mirrors: *mirrors
      aftermath_egress: *egress
  destroy:
    short_description: Destroy a lab
    description:
      - Its options are the variables of the C(aftermath.lab.destroy) playbook.
    author: Aftermath contributors
    options:
      aftermath_lab: *lab
      aftermath_run_dir:
        description: The folder that holds the lab's C(inventory.yml).
        type: str
  build_image:
    short_description: Build one image
    description:
      - Its options are the variables of the C(aftermath.lab.build_image) playbook.
    author: Aftermath contributors
    options:
      aftermath_image: *image
      aftermath_qemu: *qemu
      aftermath_mirrors: *mirrors
      aftermath_egress: *egress
