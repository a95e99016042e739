---
# Once every host has failed Ansible runs no further play, so the failure is put off until the verdict.
- name: Note the fault for the verdict
  ansible.builtin.set_fact:
    __aftermath_faults: "{{ hostvars['localhost']['__aftermath_faults'] | default([]) + [reason] }}"
  vars:
    ansible_connection: local
    ansible_become: false
    reason: "{{ ansible_failed_result.msg | default('A task failed without a message.') }}"
  delegate_to: localhost
  delegate_facts: true
  when: ansible_failed_result is defined
