---
- name: Fill the disk
  hosts: node1
  gather_facts: false
  tasks:
    - name: Run a service that holds a deleted file
      ansible.builtin.script: files/scans.sh
      changed_when: true
