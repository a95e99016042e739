---
- name: Run the indexer
  hosts: node1
  gather_facts: false
  tasks:
    - name: Start it without limits
      ansible.builtin.script: files/indexer.sh
      changed_when: true
