---
# Judges what has changed on hosts since their baseline. There is no play on localhost, which --limit would skip.
- name: Verify against the baseline
  hosts: "{{ __aftermath_pattern if query('aftermath.lab._hosts', __aftermath_pattern) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  any_errors_fatal: true
  tags: molecule-idempotence-notest
  vars:
    __aftermath_pattern: "{{ aftermath_hosts | default('all') }}"
  roles:
    - role: aftermath.lab.verify
