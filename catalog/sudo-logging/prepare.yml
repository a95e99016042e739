---
- name: Add an operator
  hosts: node1
  gather_facts: false
  tasks:
    - name: Let the account run one program
      ansible.builtin.script: files/operator.sh
      changed_when: true
