---
# The actions read names and defaults from this file. Most types are raw because they check those values themselves:
# they take any letter case, take a blank value for none, and suggest what a wrong one meant.
argument_specs:
  main:
    short_description: Record hosts
    description:
      - Records the hosts as they are, for C(aftermath.lab.verify) to compare them with.
      - Needs root and a POSIX shell on each host, and changes nothing there.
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
      aftermath_knowledge:
        description: Your own knowledge, as a file, a folder, a mapping or a list of these. Give it to both C(baseline) and C(verify).
        type: raw
      aftermath_replace_baseline:
        description: Whether to take a new baseline although the host's last C(verify) did not pass.
        type: raw
        default: false
      aftermath_run_dir:
        description: The run folder. By default each inventory or Molecule scenario has one under C(~/.local/state/aftermath/hosts/).
        type: str
      aftermath_hosts:
        description:
          - The host pattern of the playbook, V(all) by default. The role works on the hosts of its play.
          - Give it with C(-e) or on C(import_playbook), since Ansible chooses hosts before it reads their variables.
        type: raw
