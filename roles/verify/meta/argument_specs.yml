---
# The actions read names and defaults from this file. Most types are raw because they check those values themselves:
# they take any letter case, take a blank value for none, and suggest what a wrong one meant.
argument_specs:
  main:
    short_description: Judge hosts
    description:
      - Judges what has changed since C(aftermath.lab.baseline), and fails each host by its own verdict.
      - Needs root and a POSIX shell on each host, and changes nothing there unless it is asked to reboot.
    author: Aftermath contributors
    options:
      aftermath_expect:
        description:
          - What the change calls for, as a mapping or a file.
          - By default it is the task's C(expect), or else what C(baseline) was given.
        type: raw
      aftermath_task:
        description:
          - A task whose C(expect) and checks apply. Its C(prepare.yml) is not run.
          - By default C(verify) uses the task that C(baseline) was given.
        type: str
      aftermath_fail_on:
        description:
          - The least severity that fails a host. One of V(info), V(low), V(medium), V(high) and V(never).
          - The default is V(medium), or V(low) for a host whose C(expect) is strict or empty.
        type: raw
      aftermath_reboot:
        description: Whether to reboot the host and examine it again.
        type: raw
        default: false
      aftermath_reboot_timeout:
        description: How many seconds a host may take to come back.
        type: raw
        default: 600
      aftermath_waivers:
        description: A file of findings that you accept, or a list of such files.
        type: raw
      aftermath_noise:
        description: A file of changes that your systems make by themselves, or a list of such files.
        type: raw
      aftermath_knowledge:
        description: Your own knowledge, as a file, a folder, a mapping or a list of these. Give it to both C(baseline) and C(verify).
        type: raw
      aftermath_run_dir:
        description: The run folder. By default each inventory or Molecule scenario has one under C(~/.local/state/aftermath/hosts/).
        type: str
      aftermath_hosts:
        description:
          - The host pattern of the playbook, V(all) by default. The role works on the hosts of its play.
          - Give it with C(-e) or on C(import_playbook), since Ansible chooses hosts before it reads their variables.
        type: raw
