---
- name: Let chrony run where the clock is not the node's own
  hosts: clock:app
  gather_facts: false
  tasks:
    - name: Keep it from setting the clock in a container
      ansible.builtin.script: files/container.sh
      changed_when: true
