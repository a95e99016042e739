---
- name: Break the service
  hosts: node1
  gather_facts: false
  tasks:
    - name: Install a release with two faults
      ansible.builtin.script: files/release.sh
      changed_when: true
