---
- name: Stand in for the provider
  hosts: provider
  gather_facts: false
  tasks:
    - name: Take all mail, and note where it came from
      ansible.builtin.script: files/provider.sh
      changed_when: true
