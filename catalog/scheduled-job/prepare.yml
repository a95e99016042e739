---
- name: Install the stock tool
  hosts: node1
  gather_facts: false
  tasks:
    - name: Add its account and its program
      ansible.builtin.script: files/stock.sh
      changed_when: true
