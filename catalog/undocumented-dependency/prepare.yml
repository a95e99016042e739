---
- name: Run the old service
  hosts: node1
  gather_facts: false
  tasks:
    - name: Start it, with a log that shows its one user
      ansible.builtin.script: files/rates.sh
      changed_when: true
