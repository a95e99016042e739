---
- name: Install the controller's system packages
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: aftermath.lab.setup
