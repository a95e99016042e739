---
# Records hosts as they are, for verify to compare them with. There is no play on localhost, which --limit would skip.
- name: Record the baseline
  hosts: "{{ __aftermath_pattern if query('aftermath.lab._hosts', __aftermath_pattern) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  any_errors_fatal: true
  ignore_unreachable: true
  tags: [always, molecule-idempotence-notest]
  vars:
    __aftermath_pattern: "{{ aftermath_hosts | default('all') }}"
    __aftermath_plan: "{{ __aftermath_planned.plan }}"
    __aftermath_verifying: false
  tasks:
    - name: Plan
      ansible.builtin.import_role: {name: aftermath.lab.plan, tasks_from: hosts, rolespec_validate: false}
    - name: Look
      ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
      vars: {__aftermath_phase: baseline}
    - name: Report
      ansible.builtin.import_role: {name: aftermath.lab.report, tasks_from: baseline, rolespec_validate: false}
