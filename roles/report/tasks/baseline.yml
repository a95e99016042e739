---
- name: Say where the baseline is  # noqa: run-once[task]
  aftermath.lab._stage:
    name: report_baseline
    inspection: "{{ __aftermath_plan }}"
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}
