---
- name: Judge the run  # noqa: run-once[task]
  aftermath.lab._stage:
    name: judge
    run_dir: "{{ __aftermath_plan.run_dir }}"
    faults: "{{ hostvars['localhost']['__aftermath_faults'] | default([]) }}"
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}
