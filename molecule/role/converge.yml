---
- name: Apply the role
  hosts: all
  gather_facts: false
  roles:
    - role: edge
