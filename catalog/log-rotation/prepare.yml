---
- name: Run the orders service
  hosts: node1
  gather_facts: false
  tasks:
    - name: Start it with a long log
      ansible.builtin.script: files/orders.sh
      changed_when: true
