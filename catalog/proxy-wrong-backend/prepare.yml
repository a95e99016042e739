---
- name: Run three sites behind nginx
  hosts: node1
  gather_facts: false
  tasks:
    - name: Start them, with two faults on the way to the wiki
      ansible.builtin.script: files/sites.sh
      changed_when: true
