---
- name: Show and keep the verdict  # noqa: run-once[task]
  aftermath.lab._stage:
    name: keep_verdict
    inspection: "{{ __aftermath_plan }}"
  register: __aftermath_kept
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}

- name: Fail the hosts that must
  ansible.builtin.import_tasks: failures.yml
