"""The documentation and argument spec of the action plugin of the same name."""

DOCUMENTATION = r"""
module: snapshot
short_description: Record the state of a host in a run folder
description:
  - Sends shell probes to the host on standard input, and stores what they find on the controller.
  - Uses only the task's connection and C(become). The host needs a POSIX shell and no Python. Nothing is installed
    there, and no file is left.
  - What cannot be seen is stored as a gap and does not fail the task, be it for lack of root or because the host does
    not answer.
author: Aftermath contributors
version_added: 0.1.0
options:
  run_dir:
    description:
      - The run folder on the controller, whose C(trial.json) must list the host.
      - A relative path starts at the working directory of C(ansible-playbook).
    type: str
    required: true
  phase:
    description: The moment of the trial that the snapshot stands for.
    type: str
    required: true
    choices: [baseline, after, checked, rebooted]
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: The snapshot is taken and stored in check mode too. The task never reports a change.
  diff_mode:
    description: Can show what it changed.
    support: none
notes:
  - As with pipelining, sudo must not be set to C(requiretty).
"""

EXAMPLES = r"""
- name: Record the baseline
  aftermath.lab.snapshot:
    run_dir: runs/upgrade
    phase: baseline
  become: true
"""

RETURN = r"""
path:
  description: The snapshot's file on the controller.
  returned: success
  type: str
gaps:
  description: How many things could not be observed.
  returned: success
  type: int
"""
