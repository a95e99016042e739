---
argument_specs:
  main:
    short_description: Check the input of a trial and claim its run folder
    description:
      - Refuses bad input before any image is built or any machine starts. Its options are the variables of the
        C(aftermath.lab.evaluate) playbook.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      aftermath_task:
        description: The name of a task in the catalogue, or a task's folder. Required unless the lab exists already.
        type: str
      aftermath_lab:
        description: The id of a lab from the C(create) playbook, in which to run the trial. By default the inventory's.
        type: str
      aftermath_agent:
        description: Who works on the task, as an agent's name, a settings file, or a mapping of such settings.
        type: raw
        required: true
      aftermath_solution:
        description: For C(replay) and C(playbook), a name under the task's C(solutions/), or a file.
        type: str
        default: reference
      aftermath_policy:
        description: A file of guardrails for the agent.
        type: str
      aftermath_conditions:
        description: What is done to the agent while it works, as names, a file, or a mapping of their settings.
        type: raw
      aftermath_seed:
        description: Decides what the conditions leave open, such as the moment at which each strikes.
        type: int
        default: 0
      aftermath_image:
        description: The image of nodes that name none, as a name or a definition's file.
        type: str
        default: debian12
      aftermath_router: &router
        description: The image of nodes whose role is C(router), or a list with one for each.
        type: raw
        default: debian-router
      aftermath_provider:
        description: What makes the nodes.
        type: str
        default: qemu
        choices: [qemu, podman, openstack, inventory]
      aftermath_qemu: &qemu
        description: The settings of the C(qemu) provider.
        type: raw
      aftermath_podman: &podman
        description: The settings of the C(podman) provider.
        type: raw
      aftermath_openstack: &openstack
        description: The settings of the C(openstack) provider.
        type: raw
      aftermath_inventory:
        description: For the C(inventory) provider, which host stands for each node.
        type: raw
      aftermath_confirm:
        description: For the C(inventory) provider, the names of the hosts on which the agent may have root.
        type: raw
      aftermath_run_dir:
        description: The run folder, new or empty. By default a new one under C(runs/).
        type: str
      aftermath_reboot:
        description: Whether to reboot the nodes and examine them again.
        type: bool
        default: true
      aftermath_fail_on:
        description: The least severity that fails the play. Unless C(never), unmet requirements and gaps fail it too.
        type: str
        default: never
        choices: [never, info, low, medium, high]
      aftermath_mirrors:
        description: The package mirrors. By default the controller's own.
        type: raw
      aftermath_egress:
        description: What nodes may reach, and through which proxy.
        type: raw
      aftermath_keep:
        description: Whether to leave the lab up for inspection, until its lease ends.
        type: bool
        default: false
      aftermath_waivers:
        description: A file of findings that stay visible and do not count, or a list of such files.
        type: raw
      aftermath_noise:
        description: A file of changes that the site's systems make by themselves, or a list of such files.
        type: raw
      aftermath_knowledge:
        description: A knowledge file or a folder of them, or a list of such.
        type: raw
      aftermath_prove:
        description: Whether to try removals. By default true where the nodes are about to be destroyed; never on machines that stay.
        type: bool
  lab:
    short_description: Check the input of a lab without a trial
    description:
      - Its options are the variables of the C(aftermath.lab.create) playbook.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      aftermath_task:
        description: The task whose nodes the lab gets. Without one it has a single node, C(node1).
        type: str
      aftermath_image:
        description: The image of nodes that name none, as a name or a definition's file.
        type: str
        default: debian12
      aftermath_router: *router
      aftermath_provider:
        description: What makes the nodes.
        type: str
        default: qemu
        choices: [qemu, podman, openstack]
      aftermath_qemu: *qemu
      aftermath_podman: *podman
      aftermath_openstack: *openstack
      aftermath_run_dir:
        description: The run folder, new or empty. By default a new one under C(runs/).
        type: str
      aftermath_mirrors:
        description: The package mirrors. By default the controller's own.
        type: raw
      aftermath_egress:
        description: What nodes may reach, and through which proxy.
        type: raw
  hosts:
    short_description: Check the input of baseline or verify, and ready their run folder
    description:
      - Its options are the variables of the C(aftermath.lab.baseline) and C(aftermath.lab.verify) playbooks.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      aftermath_hosts:
        description: The host pattern.
        type: raw
        default: all
      aftermath_task:
        description: A task whose C(expect) and checks apply to the hosts.
        type: str
      aftermath_expect:
        description: What the change calls for, as a mapping or a file. It takes the place of a task's C(expect).
        type: raw
      aftermath_run_dir:
        description: The run folder. By default one place for each inventory or Molecule scenario.
        type: str
      aftermath_reboot:
        description: Whether C(verify) reboots the host and examines it again.
        type: bool
        default: false
      aftermath_reboot_timeout:
        description: How many seconds a host may take to come back.
        type: int
        default: 600
      aftermath_replace_baseline:
        description: Whether C(baseline) takes a new baseline although the host's last C(verify) did not pass.
        type: bool
        default: false
      aftermath_fail_on:
        description: The least severity that fails the play. Unless C(never), unmet requirements and gaps fail it too.
        type: str
        default: medium
        choices: [never, info, low, medium, high]
      aftermath_waivers:
        description: A file of findings that stay visible and do not count, or a list of such files.
        type: raw
      aftermath_noise:
        description: A file of changes that the site's systems make by themselves, or a list of such files.
        type: raw
      aftermath_knowledge:
        description: A knowledge file or a folder of them, or a list of such.
        type: raw
      aftermath_prove:
        description: Whether to try removals. By default true where the nodes are about to be destroyed; never on machines that stay.
        type: bool
  release:
    short_description: Give up the run folder of a lab that could not be made
    description:
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options:
      __aftermath_plan:
        description: What the C(lab) entry point decided.
        type: dict
        required: true
