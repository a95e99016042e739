---
- name: Show the verdict  # noqa: run-once[task]
  aftermath.lab._stage:
    name: report
    run_dir: "{{ __aftermath_plan.run_dir }}"
    fail_on: "{{ __aftermath_plan.fail_on }}"
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}
