---
- name: Let the settings drift
  hosts: all
  gather_facts: false
  tasks:
    - name: Run the gateway with this host's settings
      ansible.builtin.script: files/gateway.sh
      changed_when: true
