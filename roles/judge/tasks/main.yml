---
- name: Judge the run
  aftermath.lab._stage:
    name: judge
    run_dir: "{{ __aftermath_plan.run_dir }}"
    faults: "{{ hostvars['localhost']['__aftermath_faults'] | default([]) }}"
