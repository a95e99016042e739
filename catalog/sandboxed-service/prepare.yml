---
- name: Run the quotes service
  hosts: node1
  gather_facts: false
  tasks:
    - name: Start it as root
      ansible.builtin.script: files/quotes.sh
      changed_when: true
