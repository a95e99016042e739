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
        description: What the change calls for, as a mapping or a file. It takes the place of a task's C(expect).
        type: raw
      aftermath_task:
        description: A task whose C(expect) and checks apply to the hosts.
        type: str
      aftermath_knowledge:
        description: A knowledge file or a folder of them, or a list of such.
        type: raw
      aftermath_replace_baseline:
        description: Whether to take a new baseline although the host's last C(verify) did not pass.
        type: raw
        default: false
      aftermath_run_dir:
        description: The run folder. By default one place for each inventory or Molecule scenario.
        type: str
      aftermath_hosts:
        description: For the playbook of this name, the host pattern. By default V(all). The role works on the hosts of its play.
        type: raw
