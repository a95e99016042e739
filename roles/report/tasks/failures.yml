---
- name: Fail each host for its own reason
  ansible.builtin.fail:
    msg: "{{ __aftermath_kept.failures[inventory_hostname] }}"
  when: inventory_hostname in __aftermath_kept.failures
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}
