---
- name: Stop a move halfway
  hosts: node1
  gather_facts: false
  tasks:
    - name: Serve the old folder, and fill the new one in part
      ansible.builtin.script: files/archive.sh
      changed_when: true
