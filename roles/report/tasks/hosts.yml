---
- name: Show the verdict  # noqa: run-once[task]
  aftermath.lab._stage:
    name: report
    run_dir: "{{ __aftermath_plan.run_dir }}"
    fail_on: "{{ __aftermath_plan.fail_on }}"
    hosts: "{{ __aftermath_plan.hosts }}"
  register: __aftermath_reported
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}

- name: Fail each host by its own verdict
  ansible.builtin.fail:
    msg: "{{ __aftermath_reported.failures[inventory_hostname] }}"
  when: __aftermath_reported.failures[inventory_hostname] is truthy
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}
