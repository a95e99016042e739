---
- name: Keep the baseline  # noqa: run-once[task]
  aftermath.lab._stage:
    name: keep_baselines
    inspection: "{{ __aftermath_plan }}"
    replace: "{{ __aftermath_plan.hosts | map('extract', hostvars, ['__aftermath_host', 'replace_baseline']) | list }}"
  register: __aftermath_kept
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}

- name: Fail the hosts that must
  ansible.builtin.import_tasks: failures.yml
