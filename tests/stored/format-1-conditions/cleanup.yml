---
# Format 1. Undoes what Aftermath found left over, where that is safe. Nothing runs it for you. Read it, and then:
#   ansible-playbook -i INVENTORY --check --diff cleanup.yml
- name: Clean up nothing
  hosts: localhost
  gather_facts: false
  tasks: []
