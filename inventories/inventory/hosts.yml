---
# Hosts that you already have. Aftermath never creates or destroys them, and the agent gets root on them.
staging:
  hosts:
    web01:
      ansible_host: 192.0.2.11
  vars:
    ansible_user: ops
    ansible_become: true
