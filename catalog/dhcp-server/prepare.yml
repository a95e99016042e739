---
- name: Set up the clients
  hosts: laptop:printer
  gather_facts: false
  tasks:
    - name: Ask for an address once the link is up
      ansible.builtin.script: files/client.sh
      changed_when: true
