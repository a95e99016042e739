---
# Judges what has changed on hosts since their baseline. There is no play on localhost, which --limit would skip.
- name: Verify against the baseline
  hosts: "{{ __aftermath_pattern if query('aftermath.lab._hosts', __aftermath_pattern) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  any_errors_fatal: true
  ignore_unreachable: true
  tags: [always, molecule-idempotence-notest]
  vars:
    __aftermath_pattern: "{{ aftermath_hosts | default('all') }}"
    __aftermath_plan: "{{ __aftermath_planned.plan }}"
    __aftermath_verifying: true
  tasks:
    - name: Plan
      ansible.builtin.import_role: {name: aftermath.lab.plan, tasks_from: hosts, rolespec_validate: false}
    - name: Examine the hosts
      block:
        - name: Look
          ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
          vars: {__aftermath_phase: after}
        - name: Check
          ansible.builtin.import_role: {name: aftermath.lab.checks, tasks_from: hosts, rolespec_validate: false}
          vars: {__aftermath_phase: after}
        - name: Look at what the checks changed
          ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
          vars: {__aftermath_phase: checked}
          when: __aftermath_host.reboot and __aftermath_plan.has_checks
        - name: Reboot
          ansible.builtin.import_role: {name: aftermath.lab.reboot, tasks_from: hosts, rolespec_validate: false}
          when: __aftermath_host.reboot
        - name: Look again
          ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
          vars: {__aftermath_phase: rebooted}
          when: __aftermath_reboot.returned | default(false)
        - name: Check again
          ansible.builtin.import_role: {name: aftermath.lab.checks, tasks_from: hosts, rolespec_validate: false}
          vars: {__aftermath_phase: rebooted}
      rescue:
        - name: Go on to the verdict
          ansible.builtin.import_role: {name: aftermath.lab.fault, rolespec_validate: false}
    - name: Judge
      ansible.builtin.import_role: {name: aftermath.lab.judge, rolespec_validate: false}
    - name: Report
      ansible.builtin.import_role: {name: aftermath.lab.report, tasks_from: hosts, rolespec_validate: false}
