---
- name: Run the broker
  hosts: node1
  gather_facts: false
  tasks:
    - name: Install it, with one tenant and the guest login
      ansible.builtin.script: files/broker.sh
      changed_when: true
