---
- name: Lose the contracts
  hosts: node1
  gather_facts: false
  tasks:
    - name: Play through four days of work and backups
      ansible.builtin.script: files/office.sh
      changed_when: true
